project(
  'polygpu',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 0.61',
  default_options: ['c_std=c11', 'warning_level=3', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DPOLYGPU_VERSION="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments(
    '-Wconversion',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
  ),
  language: 'c',
)

threads = dependency('threads')
dl = cc.find_library('dl', required: false)
maths = cc.find_library('m', required: false)
# Only the headers of these two are used; nothing is linked.
xxhash_headers = dependency('libxxhash').partial_dependency(compile_args: true, includes: true)
cc.check_header('CL/cl.h', args: '-DCL_TARGET_OPENCL_VERSION=120', required: true)

public_headers = include_directories('include')
install_subdir('include/polygpu', install_dir: get_option('includedir'))

embed = generator(
  executable('embed', 'tools/embed.c', native: true, override_options: ['b_sanitize=none']),
  output: '@PLAINNAME@.c',
  arguments: ['@INPUT@', '@OUTPUT@'],
)

subdir('src')
subdir('examples')
subdir('bench')
if get_option('tests').allowed()
  subdir('tests')
endif
