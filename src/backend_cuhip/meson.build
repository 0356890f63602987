library_sources += files(
  'buffer.c',
  'cluster.c',
  'code.c',
  'device.c',
  'full.c',
  'full_search.c',
  'job.c',
  'launch.c',
  'probe.c',
  'program.c',
  'rtc.c',
  'sequence.c',
  'stream.c',
  'tensor_map.c',
  'texture.c',
)
library_sources += embed.process('probe.cuh')
