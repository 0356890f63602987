private_headers = [public_headers, include_directories('.')]

subdir(is_windows ? 'base/windows' : 'base/posix')

# The library, the mock, the tuner and the command each have their own copy of these.
system_calls = static_library(
  'system-calls',
  'base/directives.c',
  'base/encoding.c',
  'base/expression.c',
  'base/expression_parser.c',
  'base/geometry.c',
  'base/hash.c',
  'base/includes.c',
  'base/map.c',
  'base/numbers.c',
  'base/options.c',
  'base/path.c',
  'base/scalars.c',
  'base/scratch.c',
  'base/statistics.c',
  'base/text.c',
  'base/types.c',
  'base/wire.c',
  'base/worker.c',
  'compile/snapshot.c',
  system_sources,
  include_directories: private_headers,
  dependencies: [threads, dl, maths, xxhash_headers],
  gnu_symbol_visibility: 'hidden',
)

subdir('dialect')

# What the library and the mock both stand on.
foundation = static_library(
  'foundation',
  'base/bulk.c',
  'base/demangle.c',
  'base/elf_file.c',
  'base/error.c',
  'base/host_code.c',
  'base/ptx.c',
  'base/spans.c',
  'base/spirv.c',
  'base/tokens.c',
  dialect_sources,
  'driver/cuhip_api.c',
  'driver/loader.c',
  'driver/results.c',
  'driver/table.c',
  'driver/trace_file.c',
  'driver/tracer.c',
  needs_opencl_headers ? 'driver/opencl_api.c' : [],
  link_whole: system_calls,
  include_directories: private_headers,
  dependencies: [threads, dl, maths, xxhash_headers],
  gnu_symbol_visibility: 'hidden',
)

# In the order of the layers: a folder calls only those before it.
library_sources = files(
  'core/array.c',
  'core/connection.c',
  'core/language.c',
  'core/version.c',
  'compile/artifact.c',
  'compile/artifact_bytes.c',
  'compile/attempts.c',
  'compile/cache.c',
  'compile/cache_disk.c',
  'compile/cache_key.c',
  'compile/compile.c',
  'compile/diagnosis.c',
  'compile/kernel_names.c',
  'compile/named.c',
  'compile/recipe.c',
  'compile/request.c',
  'compile/supplied.c',
  'compile/unnamed.c',
  'compile/unroll.c',
  'device/across.c',
  'device/array_copy.c',
  'device/buffer.c',
  'device/copiers.c',
  'device/copy.c',
  'device/device.c',
  'device/event.c',
  'device/pinned.c',
  'device/pool.c',
  'device/recording.c',
  'device/staging.c',
  'device/steps.c',
  'device/stream.c',
  'device/texture.c',
  'device/texture_form.c',
  'device/use.c',
  'interop/cuda_array.c',
  'interop/dlpack.c',
  'interop/native.c',
  'interop/tensor.c',
  'launch/argument.c',
  'launch/argument_list.c',
  'launch/binding.c',
  'launch/contents.c',
  'launch/enqueue.c',
  'launch/geometry.c',
  'launch/graph.c',
  'launch/history.c',
  'launch/kernel.c',
  'launch/launch.c',
  'launch/matching.c',
  'launch/named.c',
  'launch/numbers.c',
  'launch/offsets.c',
  'launch/program.c',
  'launch/repeat.c',
  'launch/sequence.c',
  'launch/tensor_map.c',
  'launch/twins.c',
  'open/backends.c',
  'open/bundle.c',
  'open/codes.c',
  'open/device.c',
  'open/offline.c',
  'open/query.c',
  'open/simulators.c',
  'open/variants.c',
  'dispatch/call.c',
  'dispatch/conversions.c',
  'dispatch/dispatcher.c',
  'dispatch/named.c',
  'dispatch/signatures.c',
  'dispatch/specialise.c',
  'dispatch/strided.c',
  'timing/benchmark.c',
  'timing/gate.c',
  'timing/restorer.c',
  'timing/sampler.c',
  'timing/sensors.c',
  'timing/warmer.c',
)
library_sources += embed.process(
  '../include/polygpu/generic.h',
  '../include/polygpu/portable.h',
  '../include/polygpu/portable_atomic.h',
  '../include/polygpu/portable_group.h',
  '../include/polygpu/portable_surface.h',
  '../include/polygpu/portable_texture.h',
  'compile/supplied/algorithm.cuh',
  'compile/supplied/assert.cuh',
  'compile/supplied/climits.cuh',
  'compile/supplied/cu_complex.cuh',
  'compile/supplied/cub.cuh',
  'compile/supplied/cuda.cuh',
  'compile/supplied/cuda_bf16.cuh',
  'compile/supplied/cuda_runtime.cuh',
  'compile/supplied/float.cuh',
  'compile/supplied/hip_runtime.cuh',
  'compile/supplied/host_api.cuh',
  'compile/supplied/implicit.cuh',
  'compile/supplied/infinity.cuh',
  'compile/supplied/limits.cuh',
  'compile/supplied/math.cuh',
  'compile/supplied/math_constants.cuh',
  'compile/supplied/stddef.cuh',
  'compile/supplied/stdint.cuh',
  'compile/supplied/stdio.cuh',
  'compile/supplied/stdlib.cuh',
  'compile/supplied/string.cuh',
  'compile/supplied/thrust_needs.cuh',
  'compile/supplied/type_traits.cuh',
  'compile/supplied/utility.cuh',
  'timing/warm.pgpu',
)
subdir('backend_cuhip')
if 'opencl' in backends
  subdir('backend_spirv')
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
  c_args: [backend_args, is_windows ? [] : cc.get_supported_arguments('-fno-semantic-interposition', '-fno-plt')],
  gnu_symbol_visibility: 'hidden',
)

# Threads that end, and forks, call back into the libraries, so they must never be unloaded.
symbols_map = meson.project_source_root() / 'packaging/symbols.map'
shared_link_args = ['-Wl,--version-script=' + symbols_map]
shared_link_args += cc.get_supported_link_arguments('-Wl,--undefined-version')
shared_link_args += is_windows ? [] : ['-Wl,-z,nodelete', '-Wl,-Bsymbolic-functions']
polygpu_library = shared_library(
  'polygpu',
  link_whole: polygpu_objects,
  dependencies: [threads, dl, maths],
  link_args: shared_link_args,
  link_depends: symbols_map,
  version: library_version,
  install: true,
  install_dir: library_folder,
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
  subdir('simulator')
  subdir('mock')
endif
if has_command
  subdir('tune')
  subdir('cli')
endif
