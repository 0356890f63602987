simulator_worker = []
if is_windows
  simulator_sources = files('absent.c')
  subdir_done()
endif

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

if host_machine.cpu_family() == 'x86_64'
  subdir('worker')
endif
