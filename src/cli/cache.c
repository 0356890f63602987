/* polygpu cache [clear]: describes the compile cache, or empties it. */
#include <inttypes.h>

#include "cli.h"

outcome command_cache(const struct options *options)
{
    pgpu_cache_info *info;
    outcome result = DONE;
    if (options->positional.count > 0)
        CHECK(library(pgpu_cache_clear()));
    CHECK(check_user_status(pgpu_cache_query(&info)));
    if (options->json) {
        result = print_json(
            json_pack("{s:o, s:o, s:I, s:I, s:I}", "folder", json_text(info->folder), "reason",
                      *info->reason ? json_text(info->reason) : json_null(), "entries",
                      (json_int_t)info->entries, "bytes", (json_int_t)info->bytes, "limit_bytes",
                      (json_int_t)info->limit_bytes));
    } else {
        printf("%s\n  %" PRIu64 " entries, %.1f of %.1f MiB\n",
               *info->folder ? info->folder : "no folder", info->entries,
               (double)info->bytes / (1 << 20), (double)info->limit_bytes / (1 << 20));
        if (*info->reason)
            printf("  not in use: %s\n", info->reason);
    }
    pgpu_cache_info_release(info);
    return result;
}
