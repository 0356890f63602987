every_failure = executable(
  'every-failure',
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
foreach profile : ['h100', 'opencl', 'mi250', 'mi300']
  test('failures-' + profile, every_failure, args: profile, workdir: root, kwargs: driver_free)
endforeach
