support = declare_dependency(
  link_with: static_library('support', 'support.c', dependencies: [cmocka, polygpu]),
  include_directories: '.',
  dependencies: [cmocka, polygpu, threads, maths],
)
code_files = files('code_files.c', 'spirv_files.c')
fixture = files('fixture.c')
absent = executable('absent', 'absent.c', dependencies: support)
