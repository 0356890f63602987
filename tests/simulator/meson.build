results = executable('results', 'results.c', dependencies: support)
functions = executable('functions', 'functions.c', dependencies: support)
simulator_suite = executable(
  'simulator-suite',
  'behaviour.c',
  'faults.c',
  'findings.c',
  'main.c',
  dependencies: [support, polygpu_mock],
)

if fs.exists('/usr/share/i18n/locales/de_DE')
  custom_target(
    output: 'decimal-comma',
    command: [find_program('localedef'), '-i', 'de_DE', '-f', 'ISO-8859-1', '@OUTPUT@'],
    build_by_default: true,
  )
endif

foreach device : ['sim-cuda', 'sim-hip']
  programs = {
    'conformance': [conformance, device],
    'fault': [conformance, [device, 'fault']],
    'demo': [demo, [device, '96']],
    'results': [results, ['check', device, files('gpu.results')]],
    'checks': [simulator_suite, device],
    'operation': [operation, []],
    'main-job': [main_job, []],
    'embedded': [embedded, []],
    'one-source': [one_source, []],
  }
  foreach name, program : programs
    is_long = name in ['conformance', 'checks']
    test(
      device + '-' + name,
      program[0],
      args: program[1],
      depends: [mock_library, simulator_worker],
      env: {'POLYGPU_DEVICE': device, 'LOCPATH': meson.current_build_dir()},
      workdir: root,
      timeout: 600,
      priority: is_long.to_int(),
      suite: ['simulator', device] + (is_long and device == 'sim-hip' ? ['long'] : []),
    )
  endforeach
endforeach
test(
  'sim-cuda-functions',
  functions,
  args: ['check', 'sim-cuda', files('functions.results')],
  depends: [mock_library, simulator_worker],
  workdir: root,
  timeout: 600,
  suite: ['simulator', 'sim-cuda'],
)
test(
  'sim-cuda-without-nvrtc',
  conformance,
  args: ['sim-cuda', 'compiling'],
  depends: [mock_library, simulator_worker],
  env: {'POLYGPU_NVRTC_LIBRARY': '/absent'},
  workdir: root,
  timeout: 600,
  suite: 'simulator',
)
