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

test(
  'reading-tuning',
  executable(
    'reading-suite',
    'reading.c',
    '../samples/tuning.c',
    include_directories: [private_headers, '../samples'],
    link_with: [tune_objects, job_parts, system_calls],
    dependencies: [support, jansson, zlib],
  ),
  kwargs: driver_free + (is_windows ? {'suite': 'long', 'timeout': 900} : {}),
)
