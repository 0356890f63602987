library_sources += files('code_object.c', 'compile.c', 'device.c', 'libraries.c')
