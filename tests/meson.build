cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

subdir('support')
root = meson.project_source_root()
add_test_setup(
  'own_cache',
  env: {'POLYGPU_CACHE_DIR': meson.current_build_dir() / 'cache'},
  is_default: true,
)
# These make and remove many thousands of files, which is quicker in memory.
driver_free = {
  'suite': 'driver-free',
  'timeout': 120,
  'env': fs.is_dir('/dev/shm') ? {'TMPDIR': '/dev/shm'} : {},
}

conformance = executable(
  'conformance-suite',
  'conformance/arguments.c',
  'conformance/buffers.c',
  'conformance/caching.c',
  'conformance/compiling.c',
  'conformance/constants.c',
  'conformance/dialect.c',
  'conformance/dispatching.c',
  'conformance/driver.c',
  'conformance/fault.c',
  'conformance/files.c',
  'conformance/launches.c',
  'conformance/main.c',
  'conformance/meetings.c',
  'conformance/portable.c',
  'conformance/reach.c',
  'conformance/restoring.c',
  'conformance/sequences.c',
  'conformance/sharing.c',
  'conformance/streams.c',
  'conformance/surfaces.c',
  'conformance/texture_model.c',
  'conformance/textures.c',
  'conformance/together.c',
  'conformance/views.c',
  include_directories: private_headers,
  dependencies: support,
)

subdir('compilers')
subdir('failures')
subdir('fuzz')
subdir('library')
subdir('mock')
subdir('tune')

foreach device : ['cuda', 'hip', 'opencl']
  test(
    'conformance-' + device,
    conformance,
    args: device,
    workdir: root,
    timeout: 600,
    priority: 1, # since it is long
    suite: 'device',
  )
endforeach
test('demo', demo, timeout: 300, suite: 'device')
foreach name, example : {'main-job': main_job, 'operation': operation, 'embedded': embedded}
  test(name, example, timeout: 120, suite: 'device')
endforeach

if is_windows
  subdir('windows')
  subdir_done()
endif

# The vendors' headers are for the tests alone.
cuda_folder = get_option('toolkit')
cuda_args = fs.exists(cuda_folder / 'include/cuda.h') ? ['-isystem', cuda_folder / 'include'] : []
hip_args = []
foreach folder : get_option('hip_headers')
  if fs.exists(folder / 'hip/hip_runtime_api.h')
    hip_args += [['-D__HIP_PLATFORM_AMD__', '-isystem', folder]]
  endif
endforeach
cuda_libraries = [cuda_folder / 'lib64', cuda_folder / 'lib']
libnvrtc = cc.find_library('nvrtc', dirs: cuda_libraries, required: false)
libnvjitlink = cc.find_library('nvJitLink', dirs: cuda_libraries, required: false)
have_cuda_libraries = cuda_args.length() > 0 and libnvrtc.found() and libnvjitlink.found()
# libcuda is named only by its soname, so that the stub's folder stays off the run-time path.
cuda_link_args = ['-L' + cuda_libraries[0] / 'stubs', '-L' + cuda_libraries[1] / 'stubs', '-lcuda']

if have_cuda_libraries and hip_args.length() > 0
  subdir('forwarder')
endif

if add_languages('cpp', required: false, native: false)
  subdir('abi')
  subdir('cpp')
endif
subdir('fidelity')
subdir('oclgrind')

# Debian's own Python has its packages, whichever comes first on the path.
pytest = find_program('pytest-3', 'pytest', required: false)
if pytest.found()
  sanitizers = get_option('b_sanitize')
  # Each has its suites, its folder or file, and which of the tests there it runs.
  parts = {
    'discovery': ['driver-free', 'discovery'],
    'drop-in': ['driver-free', 'clients/test_drop_in.py'],
    'cpp-compiling': ['building', 'cpp/test_compiling.py'],
    'docs': [['building', 'long'], 'building/test_docs.py'],
    'install': [['building', 'long'], 'building/test_install.py'],
    'offline': [['building', 'long'], 'building/test_offline.py'],
    'command': ['command', 'command', 'not sim-hip'],
    'command-sim-hip': [['command', 'sim-hip', 'long'], 'command', 'sim-hip'],
  }
  foreach name, part : parts
    test(
      name,
      pytest,
      args: ['-q', '-rs', '-p', 'no:cacheprovider', meson.current_source_dir() / part[1], '-k', part.get(2, '')],
      env: {
        'PYTEST_DISABLE_PLUGIN_AUTOLOAD': '1',
        'POLYGPU_BUILD': meson.project_build_root(),
        'POLYGPU_TEST_CFLAGS': sanitizers == 'none' ? '' : '-fsanitize=' + sanitizers,
      },
      # The drop-ins are left out, since Meson would put them on the search path.
      depends: heat + [command, fake_nvml, simulator_worker, tune_worker],
      timeout: 900,
      priority: 1, # since they are long
      suite: part[0],
    )
  endforeach
  if python_headers.found() and sanitizers == 'none'
    test(
      'python',
      pytest,
      args: ['-q', '-rs', '-p', 'no:cacheprovider', root / 'python/tests'],
      env: {
        'PYTEST_DISABLE_PLUGIN_AUTOLOAD': '1',
        'PYTEST_PLUGINS': 'polygpu.pytest_plugin',
        'PYTHONPATH': meson.project_build_root() / 'python',
      },
      depends: python_package + [simulator_worker, tune_worker],
      timeout: 900,
      priority: 1,
      suite: 'python',
    )
  endif
else
  test('command', absent, args: ['pytest', 'it is not installed'])
endif
subdir('simulator')
