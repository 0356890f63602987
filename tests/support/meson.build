posix = declare_dependency()
if is_windows
  folder = meson.project_source_root() / 'tests/windows/include'
  posix = declare_dependency(
    compile_args: ['-isystem' + folder, '-include' + folder / 'posix.h'],
    link_with: system_calls,
    link_args: '-lwinpthread',
  )
endif
support = declare_dependency(
  link_with: static_library(
    'support',
    'support.c',
    is_windows ? '../windows/scratch.c' : 'scratch.c',
    include_directories: private_headers,
    dependencies: [cmocka, polygpu, posix],
  ),
  include_directories: '.',
  dependencies: [cmocka, polygpu, threads, maths, posix],
)
code_files = files('code_files.c', 'spirv_files.c')
fixture = files('fixture.c')
absent = executable('absent', 'absent.c', dependencies: support)
