/* Stands in for malloc, to count the allocations whose caller is in libpolygpu. It needs glibc, and
 * no sanitizer. */
#include "allocations.h"

#include <link.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTBEGIN: these are glibc's own names */
extern void *__libc_malloc(size_t size);
extern void *__libc_calloc(size_t count, size_t size);
extern void *__libc_realloc(void *memory, size_t size);
/* NOLINTEND */

static uintptr_t code_start, code_size;
static atomic_size_t counted;

static int find_code(struct dl_phdr_info *library, size_t size, void *user)
{
    (void)size, (void)user;
    for (size_t i = 0; strstr(library->dlpi_name, "libpolygpu.so") && i < library->dlpi_phnum;
         i++) {
        if (library->dlpi_phdr[i].p_type == PT_LOAD && (library->dlpi_phdr[i].p_flags & PF_X)) {
            code_start = library->dlpi_addr + library->dlpi_phdr[i].p_vaddr;
            code_size = library->dlpi_phdr[i].p_memsz;
        }
    }
    return 0;
}

size_t allocations_by_polygpu(void)
{
    if (code_size == 0)
        dl_iterate_phdr(find_code, NULL);
    return counted;
}

static void note(const void *caller)
{
    if ((uintptr_t)caller - code_start < code_size)
        counted++;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
void *malloc(size_t size)
{
    note(__builtin_return_address(0));
    return __libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
    note(__builtin_return_address(0));
    return __libc_calloc(count, size);
}

void *realloc(void *memory, size_t size)
{
    note(__builtin_return_address(0));
    return __libc_realloc(memory, size);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
