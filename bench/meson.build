executable('portable', 'portable.c', embed.process('plain.cu'), dependencies: problems)

# This one replaces malloc, as a sanitizer does.
if get_option('b_sanitize') == 'none' and cc.has_function('__libc_malloc')
  executable(
    'launch',
    'allocations.c',
    'bare_cuda.c',
    'bare_opencl.c',
    'launch.c',
    embed.process('add.cu', 'add.cl'),
    dependencies: [polygpu, dl],
  )
endif
