test(
  'mock',
  executable(
    'mock-suite',
    'arguments.c',
    'bundles.c',
    'compiling.c',
    'copies.c',
    'devices.c',
    'dispatching.c',
    'expectations.c',
    'fixture.c',
    'launches.c',
    'named.c',
    'sequences.c',
    'strictness.c',
    'timing.c',
    include_directories: private_headers,
    dependencies: [support, polygpu_mock],
  ),
  workdir: root,
  suite: 'driver-free',
)

test(
  'sweeps',
  executable(
    'sweeps',
    'scenarios.c',
    'sweeps.c',
    objects: polygpu_library.extract_all_objects(recursive: false),
    link_with: [foundation, mock_library],
    link_args: '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free',
    dependencies: [support, dl],
  ),
  workdir: root,
  suite: 'driver-free',
)

test(
  'cache',
  executable('cache-suite', 'caching.c', dependencies: [support, polygpu_mock]),
  timeout: 120,
  suite: 'driver-free',
)

real_compilers = executable('real-compilers', 'real_compilers.c', dependencies: [support, polygpu_mock])
foreach compiler : ['nvrtc', 'hiprtc']
  test(compiler, real_compilers, args: compiler, suite: 'driver-free')
endforeach
