test(
  'mock',
  executable(
    'mock-suite',
    'arguments.c',
    'compiling.c',
    'copies.c',
    'devices.c',
    'expectations.c',
    'fixture.c',
    'launches.c',
    'named.c',
    'sequences.c',
    'timing.c',
    dependencies: [support, polygpu_mock],
  ),
  workdir: root,
  suite: 'driver-free',
)
