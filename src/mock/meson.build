subdir('sim')
mock_library = shared_library(
  'polygpu-mock',
  'cuhip_compiler.c',
  'cuhip_device.c',
  'cuhip_graph.c',
  'cuhip_memory.c',
  'cuhip_module.c',
  'cuhip_stream.c',
  'definitions.c',
  'expect.c',
  'faults.c',
  'golden.c',
  'launch.c',
  'match.c',
  'mock.c',
  'objects.c',
  'opencl_copy.c',
  'opencl_device.c',
  'opencl_kernel.c',
  'opencl_memory.c',
  'opencl_program.c',
  'opencl_queue.c',
  'parameters.c',
  'profiles.c',
  'queue.c',
  'source.c',
  'sweep.c',
  simulator_sources,
  link_with: foundation,
  include_directories: private_headers,
  gnu_symbol_visibility: 'hidden',
  link_args: shared_link_args,
  link_depends: symbols_map,
  version: meson.project_version(),
  install: true,
)
polygpu_mock = declare_dependency(link_with: mock_library, dependencies: polygpu)
meson.override_dependency('polygpu-mock', polygpu_mock)

pkgconfig.generate(
  name: 'polygpu-mock',
  libraries: ['-L${libdir}', '-lpolygpu-mock'],
  requires: 'polygpu',
  description: 'Mock GPU drivers for testing without a GPU',
)

subdir('drop_in')
