library_sources += files('compile.c', 'device.c', 'libraries.c')
