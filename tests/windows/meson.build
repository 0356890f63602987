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
test('command', find_program('command'), args: command, timeout: 120, suite: 'command')
