real_compilers = executable('real-compilers', 'real_compilers.c', dependencies: [support, polygpu_mock])
foreach compiler : ['nvrtc', 'hiprtc']
  test(compiler, real_compilers, args: compiler, suite: 'compilers')
endforeach
if is_windows
  subdir_done()
endif
test(
  'precompiled',
  executable('precompiled', 'precompiled.c', dependencies: [support, polygpu_mock]),
  suite: 'compilers',
  timeout: 120,
)
