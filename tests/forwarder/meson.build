forwarder_args = cuda_args + hip_args[0] + '-DCUDA_INCLUDE_FOLDER="@0@/include"'.format(cuda_folder)
shared_module('amdhip64', 'memory.c', 'runtime.c', 'textures.c', c_args: forwarder_args, link_args: cuda_link_args)
shared_module(
  'hiprtc',
  'compiler.c',
  embed.process('builtins.cuh'),
  c_args: forwarder_args,
  link_args: cuda_link_args,
  dependencies: libnvrtc,
)
