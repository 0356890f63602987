#ifndef MOCK_DROP_IN_PROCESS_H
#define MOCK_DROP_IN_PROCESS_H

#include <polygpu/mock.h>

#include "driver/table.h"

/* A table of the process-wide mock; NULL if memory ran out. Only the drop-in libraries call this.
 */
PGPU_API const struct table *pgpu_drop_in_table(const char *backend, bool compiler);

#endif
