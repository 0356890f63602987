simulator_sources = files(
  'compiler.c',
  'gxx.c',
  'launch.c',
  'memory.c',
  'module.c',
  'places.c',
  'refusals.c',
  'report.c',
  'rewrite.c',
  'simulator.c',
  'unit.c',
)
simulator_sources += embed.process(
  'device/atomics.cuh',
  'device/bfloat.cuh',
  'device/calls.h',
  'device/device.cuh',
  'device/half.cuh',
  'device/intrinsics.cuh',
  'device/language.cuh',
  'device/maths.cuh',
  'device/narrow.cuh',
  'device/surfaces.cuh',
  'device/textures.cuh',
  'device/vectors.cuh',
  'device/warps.cuh',
)

simulator_worker = []
if host_machine.cpu_family() == 'x86_64'
  subdir('worker')
endif
