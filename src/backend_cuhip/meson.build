library_sources += files(
  'buffer.c',
  'device.c',
  'launch.c',
  'probe.c',
  'program.c',
  'rtc.c',
  'sequence.c',
  'stream.c',
  'texture.c',
)
library_sources += embed.process('probe.cuh')
