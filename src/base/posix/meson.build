system_sources = files(
  'file.c',
  'folder.c',
  'janitor.c',
  'lock.c',
  'path.c',
  'process.c',
  'program.c',
  'system.c',
  'text.c',
  'threads.c',
)
