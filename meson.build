project(
  'polygpu',
  'c',
  version: '1.1.0',
  license: 'MIT',
  meson_version: '>= 0.63',
  default_options: [
    'c_std=c11',
    'warning_level=3',
    'buildtype=debugoptimized',
    'pkgconfig.relocatable=true',
  ],
)

cc = meson.get_compiler('c')
is_windows = host_machine.system() == 'windows'
# A wheel has the libraries and programs inside its package. It cannot hold links, so each library's
# file has its soname.
is_wheel = get_option('wheel')
python = import('python').find_installation(required: is_wheel)
library_version = is_wheel ? meson.project_version().split('.')[0] : meson.project_version()
library_folder = get_option(is_windows ? 'bindir' : 'libdir')
command_folder = get_option('bindir')
command_rpath = '$ORIGIN/..' / library_folder
if is_wheel
  package_folder = python.get_install_dir(pure: false) / 'polygpu'
  library_folder = package_folder / 'lib'
  command_folder = package_folder / 'bin'
  command_rpath = '$ORIGIN/../lib'
endif

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DPOLYGPU_VERSION="@0@"'.format(meson.project_version()),
  '-DPOLYGPU_LIBRARY_VERSION="@0@"'.format(library_version),
  '-DPOLYGPU_IS_WHEEL=@0@'.format(is_wheel.to_int()),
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

if is_windows
  missing = meson.project_source_root() / 'src/base/windows/include'
  add_project_arguments(
    '-D_WIN32_WINNT=0x0A00',
    '-D_FILE_OFFSET_BITS=64',
    '-D_POSIX_THREAD_SAFE_FUNCTIONS',
    '-D__USE_MINGW_ANSI_STDIO',
    '-Wno-float-conversion', # MinGW's isnan has a branch for each type
    '-isystem' + missing,
    '-include' + missing / 'missing.h',
    language: 'c',
  )
  add_project_link_arguments('-static-libgcc', '-lbcrypt', language: 'c')
endif

threads = is_windows ? declare_dependency() : dependency('threads')
dl = cc.find_library('dl', required: false)
maths = cc.find_library('m', required: false)
# Only the headers of these two are used; nothing is linked.
xxhash_headers = dependency('libxxhash').partial_dependency(compile_args: true, includes: true)
backends = get_option('backends')
assert(backends.length() > 0, 'name at least one backend')
needs_opencl_headers = 'opencl' in backends or get_option('mock')
cc.check_header('CL/cl.h', args: '-DCL_TARGET_OPENCL_VERSION=120', required: needs_opencl_headers)
jansson = dependency('jansson', required: get_option('command'))
zlib = dependency('zlib', required: get_option('command'))
has_command = jansson.found() and zlib.found()

fs = import('fs')

public_headers = include_directories('include')
install_subdir('include/polygpu', install_dir: get_option('includedir'))

embed = generator(
  executable('embed', 'tools/embed.c', native: true, override_options: ['b_sanitize=none']),
  output: '@PLAINNAME@.c',
  arguments: ['@INPUT@', '@OUTPUT@'],
)

subdir('src')
if is_wheel
  subdir('python')
  subdir_done()
endif
if not is_windows
  subdir('packaging')
endif
if not meson.is_subproject()
  subdir('examples')
  whole = backends.length() == 3 and get_option('mock') and has_command
  if get_option('tests').require(whole, error_message: 'they need every part').allowed()
    if not is_windows
      subdir('bench')
      subdir('python')
    endif
    subdir('tests')
  endif
endif
