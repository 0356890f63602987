# A library, so that the programs below compile the targets once.
fuzz_parts = static_library(
  'fuzz-parts',
  files('code.c', 'command.c', 'mocks.c', 'recorded.c', 'stored.c', 'targets.c', 'text.c'),
  files(is_windows ? 'errors_windows.c' : 'errors_linux.c'),
  files('../samples/bundle.c', '../samples/code.c', '../samples/spirv.c'),
  code_files,
  include_directories: [private_headers, '../samples'],
  dependencies: [support, jansson, zlib],
)
fuzz_targets = declare_dependency(
  include_directories: [private_headers, include_directories('../samples')],
  link_whole: polygpu_objects,
  link_with: [fuzz_parts, command_parts, tune_objects, job_parts, mock_library],
  dependencies: [support, jansson, zlib, dl],
)
foreach name : ['limits', 'properties']
  test('reading-' + name, executable(name, name + '.c', dependencies: fuzz_targets), kwargs: driver_free)
endforeach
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
