system_sources = files(
  'channel.c',
  'file.c',
  'folder.c',
  'library.c',
  'missing.c',
  'path.c',
  'privacy.c',
  'process.c',
  'program.c',
  'system.c',
  'text.c',
  'threads.c',
)
