mock_library = shared_library(
  'polygpu-mock',
  'cuhip_compiler.c',
  'cuhip_device.c',
  'cuhip_memory.c',
  'cuhip_module.c',
  'cuhip_stream.c',
  'definitions.c',
  'expect.c',
  'mock.c',
  'objects.c',
  'profiles.c',
  'queue.c',
  link_with: foundation,
  include_directories: private_headers,
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
)
polygpu_mock = declare_dependency(link_with: mock_library, dependencies: polygpu)

pkgconfig.generate(
  mock_library,
  requires: 'polygpu',
  description: 'Mock GPU drivers for testing without a GPU',
)
