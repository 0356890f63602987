vendors = {'opencl': ['opencl.cpp', []]}
if cuda_args.length() > 0
  vendors += {'cuda': ['cuda.cpp', cuda_args]}
else
  test('abi-cuda', absent, args: ['cuda-headers', 'the option toolkit names no CUDA toolkit'])
endif
foreach arguments : hip_args
  vendors += {'hip-' + fs.name(arguments[-1]): ['hip.cpp', arguments]}
endforeach
if hip_args.length() == 0
  test('abi-hip', absent, args: ['hip-headers', 'the option hip_headers names no HIP headers'])
endif
other_args = []
foreach folder : get_option('other_headers')
  other_args += ['-isystem', folder]
endforeach
if other_args.length() > 0
  vendors += {'others': ['others.cpp', other_args + '-Wno-deprecated-declarations']}
else
  test('abi-others', absent, args: ['other-headers', 'the option other_headers is empty'])
endif

foreach name, vendor : vendors
  test(
    'abi-' + name,
    executable(
      'abi-' + name,
      vendor[0],
      cpp_args: vendor[1],
      include_directories: private_headers,
      override_options: 'cpp_std=c++17',
    ),
    suite: 'abi',
  )
endforeach
