cuda_libraries = [cuda_folder / 'lib64', cuda_folder / 'lib64/stubs', cuda_folder / 'lib']
libcuda = cc.find_library('cuda', dirs: cuda_libraries, required: false)
libnvrtc = cc.find_library('nvrtc', dirs: cuda_libraries, required: false)
if not libcuda.found() or not libnvrtc.found()
  subdir_done()
endif

forwarder_args = cuda_args + hip_args[0] + '-DCUDA_INCLUDE_FOLDER="@0@/include"'.format(cuda_folder)
# libcuda is named only by its soname, so that the stub's folder stays off the run-time path.
forwarder_link_args = ['-L' + cuda_folder / 'lib64/stubs', '-lcuda']
shared_module('amdhip64', 'runtime.c', c_args: forwarder_args, link_args: forwarder_link_args)
shared_module(
  'hiprtc',
  'compiler.c',
  embed.process('builtins.cuh'),
  c_args: forwarder_args,
  link_args: forwarder_link_args,
  dependencies: libnvrtc,
)
