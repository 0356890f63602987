every_failure = executable(
  'every-failure',
  'compiling.c',
  'dispatching.c',
  'reach.c',
  'scenarios.c',
  'every_failure.c',
  'spirv.c',
  '../support/spirv_files.c',
  link_whole: polygpu_objects,
  include_directories: private_headers,
  link_with: mock_library,
  link_args: '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free',
  dependencies: [support, dl],
)
# Each use of a file takes Wine so long that all the sweeps would take it ten minutes.
if is_windows
  foreach profile : ['h100', 'opencl']
    test('failures-' + profile, every_failure, args: [profile, 'driver calls*'], workdir: root, kwargs: driver_free)
  endforeach
  subdir_done()
endif
foreach profile : ['h100', 'opencl', 'mi250', 'mi300']
  test('failures-' + profile, every_failure, args: profile, workdir: root, kwargs: driver_free)
endforeach
