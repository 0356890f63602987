simulator_sources = files(
  'clients.c',
  'compiler.c',
  'gxx.c',
  'launch.c',
  'memory.c',
  'module.c',
  'places.c',
  'refusals.c',
  'report.c',
  'simulator.c',
  'streams.c',
  'unit.c',
  'unset.c',
)
simulator_sources += embed.process('device.cuh')

simulator_worker = []
if host_machine.cpu_family() == 'x86_64'
  subdir('worker')
endif
