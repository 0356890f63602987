test(
  'tune',
  executable(
    'tune-suite',
    'asking.c',
    'measuring.c',
    'winners.c',
    fixture,
    include_directories: private_headers,
    dependencies: [support, polygpu_mock, polygpu_tune],
    c_args: '-DDROP_IN="@0@"'.format(meson.project_build_root() / 'src/mock/drop_in'),
  ),
  depends: tune_worker,
  kwargs: driver_free,
)
