tune_worker = executable(
  'polygpu-tuner',
  'main.c',
  include_directories: private_headers,
  link_with: [job_parts, system_calls],
  dependencies: [polygpu, jansson, maths],
  install: true,
  install_dir: is_windows ? library_folder : library_folder / 'polygpu',
  install_rpath: '$ORIGIN/..',
)
