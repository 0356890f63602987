library_sources += files('code.c', 'compile.c', 'cubin.c', 'device.c', 'libraries.c', 'link.c', 'nvcc.c')
