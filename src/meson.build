private_headers = [public_headers, include_directories('.')]

# The command has these too, for its files and its workers.
system_calls = static_library(
  'system-calls',
  'base/directives.c',
  'base/encoding.c',
  'base/includes.c',
  'base/map.c',
  'base/os_file.c',
  'base/os_folder.c',
  'base/os_posix.c',
  'base/os_process.c',
  'base/scratch.c',
  'base/snapshot.c',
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
  'base/ptx.c',
  'base/spans.c',
  'base/types.c',
  'base/wire.c',
  'driver/check.c',
  'driver/cuhip_api.c',
  'driver/loader.c',
  'driver/table.c',
  'driver/trace_file.c',
  'driver/tracer.c',
  needs_opencl_headers ? 'driver/opencl_api.c' : [],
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
  'contents.c',
  'device.c',
  'dispatch/call.c',
  'dispatch/conversions.c',
  'dispatch/dispatcher.c',
  'dispatch/named.c',
  'dispatch/signatures.c',
  'dispatch/specialise.c',
  'dispatch/strided.c',
  'event.c',
  'history.c',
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
  'named.c',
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
  'timing/restorer.c',
  'timing/sampler.c',
  'timing/sensors.c',
  'timing/statistics.c',
  'timing/warmer.c',
  'twins.c',
  'use.c',
)
library_sources += embed.process(
  '../include/polygpu/generic.h',
  '../include/polygpu/portable.h',
  '../include/polygpu/portable_texture.h',
  'timing/warm.pgpu',
)
if 'cuda' in backends or 'hip' in backends
  subdir('backend_cuhip')
endif
backend_args = []
foreach backend : ['cuda', 'hip', 'opencl']
  backend_args += '-DWITH_@0@=@1@'.format(backend, (backend in backends).to_int())
  if backend in backends
    subdir('backend_' + backend)
  endif
endforeach

polygpu_objects = static_library(
  'polygpu-objects',
  library_sources,
  link_whole: foundation,
  include_directories: private_headers,
  # Without these, each call of the library's own public functions goes through a table.
  c_args: [backend_args, cc.get_supported_arguments('-fno-semantic-interposition', '-fno-plt')],
  gnu_symbol_visibility: 'hidden',
)

# Threads that end, and forks, call back into the libraries, so they must never be unloaded.
symbols_map = meson.project_source_root() / 'packaging/symbols.map'
shared_link_args = ['-Wl,-z,nodelete', '-Wl,-Bsymbolic-functions', '-Wl,--version-script=' + symbols_map]
polygpu_library = shared_library(
  'polygpu',
  link_whole: polygpu_objects,
  dependencies: [threads, dl, maths],
  link_args: shared_link_args,
  link_depends: symbols_map,
  version: meson.project_version(),
  install: true,
)
polygpu = declare_dependency(link_with: polygpu_library, include_directories: public_headers)
meson.override_dependency('polygpu', polygpu)

pkgconfig = import('pkgconfig')
pkgconfig.generate(
  name: 'polygpu',
  description: 'Compile, run and time GPU kernels',
  libraries: ['-L${libdir}', '-lpolygpu'],
  libraries_private: ['-pthread', '-ldl', '-lm'],
)

if get_option('mock')
  subdir('mock')
endif
if jansson.found()
  subdir('cli')
endif
