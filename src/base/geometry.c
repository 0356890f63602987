/* Evaluating a launch's geometry, and reading a problem's size. */
#include "base/geometry.h"

#include <inttypes.h>

#include "base/error.h"
#include "base/numbers.h"

pgpu_status geometry_read_problem(const char *text, struct strings *sizes)
{
    struct scope scope = {0};
    if (must_group_thousands(text))
        return FAIL(PGPU_BAD_ARGUMENT,
                    "--problem %s is ambiguous: commas separate sizes, so write a number with none",
                    text);
    for (const char *rest = text;; rest++) {
        const char *name = rest += strspn(rest, " ");
        size_t length = string_identifier_length(name);
        struct value size;
        const char *equals = name + length + strspn(name + length, " ");
        length = *equals == '=' ? length : 0;
        rest = length > 0 ? equals + 1 : rest;
        if (sizes->count == PGPU_MAX_PROBLEM_SIZES ||
            (rest[0] == '0' && rest[1] >= '0' && rest[1] <= '9') ||
            !expression_read(&scope, &rest, DIALECT_PLAIN, &size) || size.kind != VALUE_WHOLE ||
            size.whole < 1 || (*rest && *rest != ','))
            return FAIL(scope_status(&scope),
                        "--problem takes up to %d sizes of at least 1, such as M=4096,N=64, not "
                        "'%.200s'%s%s",
                        PGPU_MAX_PROBLEM_SIZES, text, *scope.problem ? ": " : "", scope.problem);
        if (length > 0)
            strings_add(sizes, "%.*s=%" PRId64, (int)length, name, size.whole);
        else
            strings_add(sizes, "ProblemSize[%zu]=%" PRId64, sizes->count, size.whole);
        if (!*rest || sizes->failed)
            return sizes->failed ? FAIL_HOST_MEMORY() : PGPU_OK;
    }
}

/* Reads up to `*count` extents, and sets `*count` to how many there were: 0 if `text` is NULL. */
static pgpu_status read_extents(struct scope *scope, const char *name, const char *text,
                                uint64_t *values, size_t *count)
{
    const char *rest = text;
    const char *form = *count > 1 ? "X[,Y[,Z]]" : "a whole number";
    *count = text ? *count : 0;
    if (text && (!expression_read_list(scope, &rest, ',', values, count) || *rest))
        return FAIL(scope_status(scope), "%s takes %s, not '%s'%s%s", name, form, text,
                    *scope->problem ? ": " : "", scope->problem);
    return PGPU_OK;
}

static bool joins_to_a_power_of_two(const char *text)
{
    uint64_t joined = 0;
    for (; *text; text++)
        joined = *text == ',' ? joined : joined * 10 + (uint64_t)(*text - '0');
    return (joined & (joined - 1)) == 0;
}

/* Refuses extents that may be one number with thousands separators. 1,024 is always refused. If
 * --block has one extent, so is any such --size, like 512,512; but such a --grid or --block only if
 * its digits make a power of two, like 65,536, since 2D grids of 1D blocks are common. */
static pgpu_status check_commas(const char *name, const char *text, const char *block)
{
    if (must_group_thousands(text))
        return FAIL(PGPU_BAD_ARGUMENT,
                    "%s %s is ambiguous: commas separate x, y and z, so write a number with none",
                    name, text);
    if (could_group_thousands(text) && !strchr(block, ',') &&
        (strcmp(name, "--size") == 0 || joins_to_a_power_of_two(text)))
        return FAIL(PGPU_BAD_ARGUMENT,
                    "%s %s is ambiguous: write one number with no commas, or give --block as "
                    "many extents, as in --block %s,1",
                    name, text, block);
    return PGPU_OK;
}

pgpu_status geometry_evaluate(const pgpu_geometry *geometry, struct scope *scope,
                              pgpu_launch_options *options)
{
    size_t counts[] = {3, 3, 1, 3};
    if (!geometry->block || !geometry->grid == !geometry->size)
        return FAIL(PGPU_BAD_ARGUMENT, "a geometry needs a block, and either a grid or a size");
    *options = PGPU_LAUNCH_OPTIONS(.flags = geometry->flags);
    uint64_t *extent = geometry->grid ? options->grid : options->size;
    const char *name = geometry->grid ? "--grid" : "--size";
    const char *text = geometry->grid ? geometry->grid : geometry->size;
    TRY(check_commas(name, text, geometry->block));
    TRY(check_commas("--block", geometry->block, geometry->block));
    TRY(read_extents(scope, name, text, extent, &counts[0]));
    TRY(read_extents(scope, "--block", geometry->block, options->block, &counts[1]));
    TRY(read_extents(scope, "--shared", geometry->shared_bytes, &options->shared_bytes,
                     &counts[2]));
    TRY(read_extents(scope, "--cluster", geometry->cluster, options->cluster, &counts[3]));
    for (size_t axis = 0; axis < counts[3]; axis++)
        if (options->cluster[axis] == 0)
            return FAIL(PGPU_BAD_ARGUMENT, "--cluster %s: an extent is at least 1",
                        geometry->cluster);
    for (size_t axis = 0; axis < counts[1]; axis++)
        if (options->block[axis] == 0 || options->block[axis] > UINT32_MAX)
            return FAIL(PGPU_BAD_ARGUMENT, "--block %s: an extent is from 1 to %u", geometry->block,
                        UINT32_MAX);
    /* The library reads a zero y or z as 1, but one that is typed out means no work. */
    for (size_t axis = 0; axis < counts[0]; axis++)
        if (extent[axis] == 0)
            memset(extent, 0, sizeof options->grid);
    return PGPU_OK;
}
