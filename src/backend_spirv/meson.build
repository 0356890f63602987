library_sources += files(
  'blocks.c',
  'code.c',
  'compile.c',
  'edits.c',
  'headers.c',
  'lines.c',
  'lower.c',
  'records.c',
  'shell.c',
  'survey.c',
  'tools.c',
)
library_sources += embed.process(
  '../driver/spirv_contract.h',
  'device/arithmetic.cuh',
  'device/builtins.cuh',
  'device/entry.cuh',
  'device/meeting.cuh',
  'device/memory.cuh',
  'device/prelude.cuh',
  'device/printing.cuh',
  'device/turns.cuh',
)
