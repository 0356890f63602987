problems = declare_dependency(
  link_with: static_library(
    'problems',
    'problems.c',
    embed.process(
      'kernels/convolution.pgpu',
      'kernels/histogram.pgpu',
      'kernels/matrix_multiply.pgpu',
      'kernels/reduction.pgpu',
      'kernels/rotation.pgpu',
      'kernels/vector_add.pgpu',
    ),
    include_directories: public_headers,
  ),
  include_directories: '.',
  dependencies: [polygpu, maths],
)

demo = executable('demo', 'demo.c', dependencies: problems)
main_job = executable('main_job', 'main_job.c', dependencies: polygpu)
operation = executable('operation', 'operation.c', dependencies: polygpu)
tuned = executable('tuned', 'tuned.c', dependencies: [polygpu, maths])

if has_command
  targets = []
  foreach target : get_option('example_targets')
    targets += ['--target', target]
  endforeach
  bundles = {}
  foreach name, kernels : {
    'kernels': ['vector_add.pgpu', 'vector_add'],
    'row_sums': ['row_sums.cu', ['row_sums<int>', 'row_sums<float>']],
  }
    bundle = custom_target(
      input: 'kernels' / kernels[0],
      output: name + '.bundle',
      command: [command, 'compile', '@INPUT@', kernels[1], targets, '-o', '@OUTPUT@'],
      env: {'POLYGPU_CACHE_LIMIT': '0'},
    )
    bundles += {name: embed.process(bundle)}
  endforeach
  embedded = executable('embedded', 'embedded.c', bundles['kernels'], dependencies: polygpu)
  one_source = executable('one_source', 'one_source.c', bundles['row_sums'], dependencies: polygpu)
endif

mpi = dependency('mpi', language: 'c', required: false, include_type: 'system')
heat = mpi.found() ? [executable('heat', 'heat.c', dependencies: [polygpu, mpi])] : []
