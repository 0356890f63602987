library_sources += files('compile.c', 'cubin.c', 'device.c', 'libraries.c')
