/* The entry points of libFuzzer. FUZZ_TARGET names the target, whose seeds are written to the
 * current folder. Without it, the names are listed. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/os.h"
#include "fuzz.h"

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static const struct fuzz_target *target;

static void write_seed(const void *bytes, size_t size)
{
    static int count;
    char name[32];
    snprintf(name, sizeof name, "seed-%d", count++);
    HOLDS(os_file_replace(name, &(struct os_bytes){bytes, size}, 1, OS_FILE_OF_CACHE) == 0);
}

int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    const char *name = getenv("FUZZ_TARGET");
    (void)count, (void)arguments;
    for (size_t i = 0; (target = fuzz_target_at(i)); i++) {
        if (!name) {
            puts(target->name);
        } else if (strcmp(name, target->name) == 0) {
            fuzz_each_seed(target, write_seed);
            return 0;
        }
    }
    exit(name ? 2 : 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    fuzz_feed(target, bytes, size);
    return 0;
}
