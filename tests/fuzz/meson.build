fuzz_targets = declare_dependency(
  sources: [
    files('command.c', 'mocks.c', 'stored.c', 'targets.c', 'text.c'),
    files(is_windows ? 'errors_windows.c' : 'errors_linux.c'),
    code_files,
  ],
  include_directories: private_headers,
  link_whole: polygpu_objects,
  link_with: [command_parts, tune_objects, job_parts, mock_library],
  dependencies: [support, jansson, zlib, dl],
)
seeded = executable('seeded', 'seeded.c', dependencies: fuzz_targets)
test('seeded', seeded, priority: 2, kwargs: driver_free + (is_windows ? {'suite': 'long', 'timeout': 900} : {}))
test('seeded-by-compilers', seeded, args: 'compilers', suite: 'compilers')
# It needs clang: see `run`.
executable(
  'guided',
  'guided.c',
  dependencies: fuzz_targets,
  link_args: '-fsanitize=fuzzer',
  build_by_default: false,
)
