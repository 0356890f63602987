library_sources += files(
  'buffer.c',
  'compile.c',
  'device.c',
  'launch.c',
  'offsets.c',
  'parameters.c',
  'program.c',
  'stream.c',
  'texture.c',
  'types.c',
)
