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
