private_headers = [public_headers, include_directories('.')]

# The command has these too, for its workers.
system_calls = static_library(
  'system-calls',
  'base/os_folder.c',
  'base/os_posix.c',
  'base/os_process.c',
  'base/text.c',
  'base/worker.c',
  include_directories: private_headers,
  dependencies: [threads, dl],
  gnu_symbol_visibility: 'hidden',
)

# What the library and the mock both stand on.
foundation = static_library(
  'foundation',
  'base/elf_file.c',
  'base/error.c',
  'base/hash.c',
  'base/includes.c',
  'base/types.c',
  'base/wire.c',
  'driver/check.c',
  'driver/cuhip_api.c',
  'driver/loader.c',
  'driver/opencl_api.c',
  'driver/table.c',
  'driver/trace_file.c',
  'driver/tracer.c',
  link_whole: system_calls,
  include_directories: private_headers,
  dependencies: [threads, dl, xxhash_headers],
  gnu_symbol_visibility: 'hidden',
)

library_sources = files(
  'archive.c',
  'argument.c',
  'argument_list.c',
  'array.c',
  'binding.c',
  'bundle.c',
  'cache/cache.c',
  'cache/disk.c',
  'cache/key.c',
  'compile.c',
  'device.c',
  'dispatch/call.c',
  'dispatch/conversions.c',
  'dispatch/dispatcher.c',
  'dispatch/signatures.c',
  'dispatch/specialise.c',
  'dispatch/strided.c',
  'event.c',
  'interop/cuda_array.c',
  'interop/dlpack.c',
  'interop/native.c',
  'interop/tensor.c',
  'kernel.c',
  'launch.c',
  'memory/across.c',
  'memory/buffer.c',
  'memory/copy.c',
  'memory/pinned.c',
  'memory/pool.c',
  'memory/staging.c',
  'offline.c',
  'options.c',
  'program.c',
  'registry.c',
  'request.c',
  'sequence.c',
  'signature.c',
  'simulation.c',
  'source.c',
  'spec.c',
  'stream.c',
  'texture.c',
  'timing/benchmark.c',
  'timing/gate.c',
  'timing/sampler.c',
  'timing/sensors.c',
  'timing/statistics.c',
)
library_sources += embed.process(
  '../include/polygpu/generic.h',
  '../include/polygpu/portable.h',
  '../include/polygpu/portable_texture.h',
)
subdir('backend_cuhip')
subdir('backend_cuda')
subdir('backend_hip')
subdir('backend_opencl')

# Threads that end, and forks, call back into the libraries, so they must never be unloaded.
stay_loaded = cc.get_supported_link_arguments('-Wl,-z,nodelete')
polygpu_library = shared_library(
  'polygpu',
  library_sources,
  link_with: foundation,
  include_directories: private_headers,
  dependencies: [threads, dl, maths],
  gnu_symbol_visibility: 'hidden',
  # Without these, each call of the library's own public functions goes through a table.
  c_args: cc.get_supported_arguments('-fno-semantic-interposition', '-fno-plt'),
  link_args: stay_loaded + cc.get_supported_link_arguments('-Wl,-Bsymbolic-functions'),
  version: meson.project_version(),
  install: true,
)
polygpu = declare_dependency(link_with: polygpu_library, include_directories: public_headers)

pkgconfig = import('pkgconfig')
pkgconfig.generate(polygpu_library, description: 'Compile, run and time GPU kernels')

subdir('mock')
subdir('cli')
