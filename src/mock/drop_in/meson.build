# A folder of their own keeps these away from programs that want the real drivers.
drop_in_folder = get_option('libdir') / 'polygpu' / 'drop-in'
drop_in_library = shared_library(
  'polygpu-drop-in',
  'process.c',
  'settings.c',
  link_with: [foundation, mock_library],
  include_directories: private_headers,
  gnu_symbol_visibility: 'hidden',
  link_args: shared_link_args,
  link_depends: symbols_map,
  version: meson.project_version(),
  install: true,
  install_dir: drop_in_folder,
  install_rpath: '$ORIGIN/../..',
)

drop_in_sources = {
  'cuda': ['cuda.c'],
  'nvrtc': ['nvrtc.c'],
  'amdhip64': ['amdhip64.c', 'hiprtc.c'],
  'hiprtc': ['hiprtc.c'],
}
if is_windows
  # A library's own folder is the only one of polygpu's where Windows looks for those that it needs.
  custom_target(
    input: mock_library,
    output: fs.name(mock_library.full_path()),
    command: ['cp', '@INPUT@', '@OUTPUT@'],
    install: true,
    install_dir: drop_in_folder,
  )
  foreach name, sources : {
    'nvcuda': drop_in_sources['cuda'],
    'nvrtc64_130_0': drop_in_sources['nvrtc'],
    'amdhip64_6': drop_in_sources['amdhip64'],
    'hiprtc0604': drop_in_sources['hiprtc'],
    'OpenCL': 'opencl/exports.c',
  }
    shared_library(
      name,
      sources,
      name_prefix: '',
      link_with: [drop_in_library, foundation],
      include_directories: private_headers,
      link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
      link_depends: 'exports.map',
      install: true,
      install_dir: drop_in_folder,
    )
  endforeach
  subdir_done()
endif

drop_in_cuhip = []
foreach name, version : {'cuda': '1', 'nvrtc': '13', 'amdhip64': '6', 'hiprtc': '6'}
  drop_in_cuhip += shared_library(
    name,
    drop_in_sources[name],
    link_with: [drop_in_library, foundation],
    include_directories: private_headers,
    gnu_symbol_visibility: 'hidden',
    link_args: ['-Wl,-Bsymbolic-functions', '-Wl,--version-script=' + meson.current_source_dir() / 'versions.map'],
    link_depends: 'versions.map',
    soversion: version,
    install: true,
    install_dir: drop_in_folder,
    install_rpath: '$ORIGIN',
  )
endforeach
drop_in_build_folder = meson.current_build_dir()
drop_in_libraries = drop_in_cuhip
subdir('opencl')

pkgconfig.generate(
  name: 'polygpu-drop-in',
  description: 'Mock libcuda, libnvrtc, libamdhip64, libhiprtc and libOpenCL',
  requires: 'polygpu-mock',
  libraries: ['-L${folder}', '-Wl,-rpath,${folder}', '-lpolygpu-drop-in'],
  variables: ['folder=${prefix}' / drop_in_folder, 'icd=${prefix}' / icd_folder],
)
