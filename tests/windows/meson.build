test(
  'system',
  executable(
    'system-suite',
    'system.c',
    link_with: system_calls,
    include_directories: private_headers,
    dependencies: [support, polygpu_mock],
  ),
  kwargs: driver_free,
)
test(
  'integers',
  executable(
    'integers-suite',
    'integers.c',
    objects: polygpu_objects.extract_objects('launch/numbers.c'),
    link_with: [job_parts, system_calls],
    include_directories: private_headers,
    dependencies: [support, jansson],
  ),
  kwargs: driver_free,
)
stand_in = executable('stand-in', 'stand_in.c', link_with: system_calls, include_directories: private_headers)
foreach name, needed : {'command': root, 'libraries': [], 'compilers': stand_in}
  test(name, find_program(name), args: [meson.project_build_root(), needed], timeout: 300, suite: 'command')
endforeach
