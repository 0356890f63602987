library_sources += files(
  'clang.c',
  'code_object.c',
  'compile.c',
  'device.c',
  'libraries.c',
  'statics.c',
)
