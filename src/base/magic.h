/* The first bytes of each kind of file that holds compiled code. */
#ifndef BASE_MAGIC_H
#define BASE_MAGIC_H

#define BUNDLE_MAGIC "PGPUBNDL"
#define ELF_MAGIC "\177ELF"
#define FATBIN_MAGIC "\x50\xED\x55\xBA"
#define SPIRV_MAGIC "\x03\x02\x23\x07"
#define OFFLOAD_MAGIC "__CLANG_OFFLOAD_BUNDLE__"
#define COMPRESSED_OFFLOAD_MAGIC "CCOB"

#endif
