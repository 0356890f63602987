fake_nvml = shared_library('fake-nvml', 'nvml.c', include_directories: private_headers)
test(
  'library',
  executable(
    'library-suite',
    'arguments.c',
    'bundles.c',
    'compatibility.c',
    'compiling.c',
    'copies.c',
    'devices.c',
    'dispatching.c',
    'exact_calls.c',
    'keeping.c',
    'launches.c',
    'linking.c',
    'loading.c',
    'memory.c',
    'named.c',
    'reach.c',
    'recording.c',
    'repeating.c',
    'sampling.c',
    'sharing.c',
    'shortcuts.c',
    'spirv.c',
    'surfaces.c',
    'tensors.c',
    'timing.c',
    'variants.c',
    is_windows ? [] : 'linux.c',
    code_files,
    fixture,
    link_with: system_calls,
    include_directories: private_headers,
    dependencies: [support, polygpu_mock],
    c_args: '-DFAKE_NVML="@0@"'.format(fake_nvml.full_path()),
  ),
  depends: fake_nvml,
  workdir: root,
  priority: 1,
  kwargs: driver_free,
)

test(
  'code',
  executable(
    'code-suite',
    'code.c',
    code_files,
    link_with: polygpu_objects,
    include_directories: private_headers,
    dependencies: [support, dl],
  ),
  kwargs: driver_free,
)

test(
  'attempts',
  executable(
    'attempts-suite',
    'attempts.c',
    link_with: polygpu_objects,
    include_directories: private_headers,
    dependencies: [support, dl],
  ),
  kwargs: driver_free,
)

if is_windows
  subdir_done()
endif

test(
  'cache',
  executable('cache-suite', 'caching.c', dependencies: [support, polygpu_mock]),
  priority: 1,
  kwargs: driver_free,
)

test(
  'precompiling',
  executable(
    'precompiling-suite',
    'precompiling.c',
    link_with: polygpu_objects,
    link_args: '-Wl,--wrap=job_compile,--wrap=cuda_prepare_to_precompile',
    include_directories: private_headers,
    dependencies: [support, polygpu_mock, dl],
  ),
  kwargs: driver_free,
)
