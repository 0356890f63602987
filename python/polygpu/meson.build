python_package = [
  shared_module(
    '_core',
    '../core/arrays.c',
    '../core/calls.c',
    '../core/devices.c',
    '../core/handles.c',
    '../core/mocks.c',
    '../core/module.c',
    '../core/programs.c',
    '../core/searches.c',
    name_prefix: '',
    name_suffix: 'abi3.so',
    c_args: ['-DPy_LIMITED_API=0x030A0000', cc.get_supported_arguments('-fno-plt')],
    dependencies: [python_headers.as_system('system'), polygpu, polygpu_mock, polygpu_tune],
    gnu_symbol_visibility: 'hidden',
    install: is_wheel,
    install_dir: get_variable('package_folder', ''),
    install_rpath: '$ORIGIN/lib',
    install_tag: 'python-runtime',
  ),
]

foreach name : [
  '__init__.py',
  '__main__.py',
  '_arguments.py',
  '_array.py',
  '_bundle.py',
  '_core.pyi',
  '_device.py',
  '_errors.py',
  '_job.py',
  '_kernel.py',
  '_keywords.py',
  '_mock.py',
  '_search.py',
  '_source.py',
  '_stream.py',
  '_texture.py',
  '_tune.py',
  '_wording.py',
  'kernel_tuner.py',
  'py.typed',
  'pytest_plugin.py',
]
  if is_wheel
    python.install_sources(name, pure: false, subdir: 'polygpu')
  else
    configure_file(input: name, output: name, copy: true)
  endif
endforeach
