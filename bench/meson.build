executable('portable', 'portable.c', embed.process('plain.cu'), dependencies: problems)
executable('twins', 'twins.c', embed.process('twins.cu', 'twins.cl'), dependencies: [polygpu, maths])

bare = declare_dependency(
  link_with: static_library(
    'bare',
    'bare.c',
    'bare_cuda.c',
    'bare_opencl.c',
    embed.process('add.cu', 'add.cl'),
    dependencies: [polygpu, dl],
  ),
  dependencies: [polygpu, dl, maths, threads],
)
executable('memory', 'memory.c', dependencies: bare)
executable('pool', 'pool.c', dependencies: bare)
executable('dispatch', 'dispatch.c', dependencies: bare)
executable('restoring', 'restoring.c', dependencies: [polygpu, maths])
if get_option('mock')
  executable('growth', 'growth.c', dependencies: [polygpu, polygpu_mock])
  executable('precompiled', 'precompiled.c', dependencies: [polygpu, polygpu_mock, maths])
endif
samples = '../tests/samples'
tenfold = declare_dependency(
  sources: files('tenfold.c'),
  include_directories: [private_headers, include_directories(samples, '../tests/support')],
  dependencies: [polygpu, dl, maths, threads],
)
executable(
  'reading-code',
  'reading_code.c',
  '../tests/support/code_files.c',
  files(samples / 'bundle.c', samples / 'code.c', samples / 'spirv.c'),
  link_whole: polygpu_objects,
  link_with: mock_library,
  dependencies: tenfold,
)
executable(
  'reading-tuning',
  'reading_tuning.c',
  samples / 'tuning.c',
  link_with: [tune_objects, job_parts, system_calls],
  dependencies: [tenfold, jansson, zlib],
)
shared_module('bare-loop', 'bare_loop.c')
executable('soak', 'soak.c', dependencies: [polygpu, dl, threads])

# This one replaces malloc, as a sanitizer does.
if get_option('b_sanitize') == 'none' and cc.has_function('__libc_malloc')
  executable('launch', 'allocations.c', 'launch.c', dependencies: bare)
endif

toolkit = get_option('toolkit')
cupti = cc.find_library('cupti', dirs: toolkit / 'lib64', required: false)
cupti_args = ['-isystem', toolkit / 'include']
if cupti.found() and cc.has_header('cupti.h', args: cupti_args)
  executable('accuracy', 'accuracy.c', embed.process('shapes.cu'), c_args: cupti_args, dependencies: [bare, cupti])
endif
