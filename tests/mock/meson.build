fake_nvml = shared_library('fake-nvml', 'nvml.c', include_directories: private_headers)
test(
  'mock',
  executable(
    'mock-suite',
    'arguments.c',
    'bundles.c',
    'compatibility.c',
    'compiling.c',
    'copies.c',
    'definitions.c',
    'devices.c',
    'dispatching.c',
    'exact_calls.c',
    'expectations.c',
    'fixture.c',
    'keeping.c',
    'launches.c',
    'memory.c',
    'named.c',
    'recording.c',
    'sampling.c',
    'sharing.c',
    'strictness.c',
    'tensors.c',
    'timing.c',
    include_directories: private_headers,
    dependencies: [support, polygpu_mock],
    c_args: '-DFAKE_NVML="@0@"'.format(fake_nvml.full_path()),
  ),
  depends: fake_nvml,
  workdir: root,
  priority: 1,
  kwargs: driver_free,
)

sweeps = executable(
  'sweeps',
  'scenarios.c',
  'sweeps.c',
  link_whole: polygpu_objects,
  include_directories: private_headers,
  link_with: mock_library,
  link_args: '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free',
  dependencies: [support, dl],
)
foreach profile : ['h100', 'opencl', 'mi250', 'mi300']
  test('sweeps-' + profile, sweeps, args: profile, workdir: root, kwargs: driver_free)
endforeach

test(
  'cache',
  executable('cache-suite', 'caching.c', dependencies: [support, polygpu_mock]),
  priority: 1,
  kwargs: driver_free,
)

test(
  'code',
  executable(
    'code-suite',
    'code.c',
    code_files,
    link_with: polygpu_objects,
    include_directories: private_headers,
    dependencies: [support, dl],
  ),
  kwargs: driver_free,
)

real_compilers = executable('real-compilers', 'real_compilers.c', dependencies: [support, polygpu_mock])
foreach compiler : ['nvrtc', 'hiprtc']
  test(compiler, real_compilers, args: compiler, suite: 'compilers')
endforeach
