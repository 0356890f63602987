/* What the command and the tuner read: NumPy files, expressions, words, T1 problems and results. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/page.h"
#include "fuzz.h"
#include "support.h"
#include "tune/search.h"

static bool is_done(pgpu_status status)
{
    HOLDS(status == PGPU_OK ||
          (pgpu_last_error()->status == status && *pgpu_last_error()->message));
    return status == PGPU_OK;
}

static bool read_npy(const char *bytes, size_t size)
{
    struct npy_array read = {0};
    struct npy_array again = {0};
    const char *path = scratch_file("a.npy", bytes, size);
    const bool accepted = is_done(npy_read(path, &read));
    if (accepted) {
        HOLDS(npy_count(&read) * npy_item_size(&read) < size);
        HOLDS(npy_write(path, &read) == PGPU_OK && npy_read(path, &again) == PGPU_OK);
        HOLDS(again.array.type == read.array.type && npy_item_size(&again) == npy_item_size(&read));
        HOLDS(memcmp(again.shape, read.shape, sizeof read.shape) == 0);
        HOLDS(memcmp(again.array.host, read.array.host, npy_count(&read) * npy_item_size(&read)) ==
              0);
    }
    free(read.array.host);
    free(again.array.host);
    return accepted;
}

static void make_npy(seed_taker *take)
{
    const char *headers[] = {"{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }\n",
                             "{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3, 2), }\n",
                             "{'descr': '|V24', 'fortran_order': False, 'shape': (), }\n"};
    for (size_t i = 0; i < COUNT(headers); i++) {
        struct text file = {0};
        text_append(&file, "\x93NUMPY\1%c%c%c%s%s", 0, (int)strlen(headers[i]), 0, headers[i],
                    "twenty-four bytes follow");
        take(file.data, file.size);
        text_free(&file);
    }
}

static bool read_expression(const char *text, size_t size)
{
    struct scope scope = {.defines = PGPU_LIST("A=3", "BIG=0x7fffffffffffffff", "T=float", "E")};
    int64_t value;
    int64_t again;
    if (!expression_evaluate(&scope, text, &value)) {
        HOLDS(*scope.problem);
        return false;
    }
    struct text wrapped = {0};
    text_append(&wrapped, "~(%s)", text);
    if (expression_evaluate(&scope, wrapped.data, &again))
        HOLDS(again == ~value);
    else
        HOLDS((size > 32 && (strstr(scope.problem, "nest") || strstr(scope.problem, "parts"))) ||
              strstr(scope.problem, "~ needs a whole"));
    text_free(&wrapped);
    return true;
}

static pgpu_status read_configuration(const struct options *options, struct space *space,
                                      uint64_t number)
{
    struct configuration configuration;
    bool passes;
    TRY(space_passes(space, number, &passes));
    pgpu_status status = space_select(space, number, &configuration);
    struct scope scope = configuration_scope(&configuration);
    for (size_t i = 0; scope.defines[i]; i++) {
        json_t *text = json_text(scope.defines[i]);
        HOLDS(json_string_length(text) >= strlen(scope.defines[i]));
        json_decref(text);
    }
    for (size_t i = 2; status == PGPU_OK && i < options->positional.count; i++) {
        struct operand operand = {0};
        status = operand_parse(options->positional.items[i], &scope, &operand);
        operand_free(&operand);
    }
    for (size_t i = 0; status == PGPU_OK && i < options->textures.count; i++) {
        struct named named = {0};
        status = named_parse(options->textures.items[i], true, &scope, &named);
        named_free(&named);
    }
    configuration_free(&configuration);
    return status;
}

/* No file is opened, and no array is made. Wrong usage must be explained on standard error. */
static bool read_words(const char *line, size_t size)
{
    char *copy = must(strndup(line, size));
    struct words words = {0};
    struct options options;
    for (char *rest = copy; rest;)
        words_add(&words, strsep(&rest, " "));
    errors_hide();
    bool accepted =
        options_parse(COMMAND_BENCH, (char **)words.items, words.count, &options) == DONE;
    HOLDS(errors_were_said() || accepted);
    if (accepted) {
        struct space space;
        pgpu_status status =
            space_create(&(struct space_description){options.problem, NULL, options.defines.items,
                                                     .conditions = options.conditions.items},
                         &space);
        for (uint64_t i = 0; i < 4 && status == PGPU_OK; i++)
            status =
                read_configuration(&options, &space, random_permute(i % space.size, space.size, 0));
        accepted = is_done(status);
        space_free(&space);
    }
    options_free(&options);
    free(words.items);
    free(copy);
    return accepted;
}

/* The walk, which passes over whole regions, must find exactly the combinations that pass. */
static bool read_condition(const char *text, size_t size)
{
    struct space walked;
    struct space plain;
    const struct space_description description = {
        .parameters = PGPU_LIST("A=-4..7", "B=9,1,2.5,0,64", "T=x,y", "C=1..32:*2", "D:=A*C"),
        .conditions = PGPU_LIST(text)};
    (void)size;
    const bool accepted =
        is_done(space_create(&description, &walked)) && is_done(space_list(&walked));
    const bool is_made = space_create(&description, &plain) == PGPU_OK;
    for (uint64_t number = 0; accepted && number < plain.size; number++) {
        bool passes;
        HOLDS(is_made && walked.is_listed);
        passes = space_passes(&plain, number, &passes) == PGPU_OK && passes;
        HOLDS(passes == space_index_of(&walked, number, &(uint64_t){0}));
    }
    space_free(&walked);
    space_free(&plain);
    return accepted;
}

static bool read_t1(const char *bytes, size_t size)
{
    struct t1 t1 = {0};
    pgpu_search_options options =
        PGPU_SEARCH_OPTIONS(.t1_file = scratch_file("t1.json", bytes, size));
    const bool accepted = is_done(t1_read(&options, &t1));
    HOLDS(!accepted || (options.job->geometry.block && *options.job->compile->kernels[0]));
    t1_free(&t1);
    return accepted;
}

/* Whatever is read can be drawn, and is read back the same from its own text. */
static bool read_results(const char *bytes, size_t size)
{
    PGPU_SCOPED(pgpu_results, results);
    PGPU_SCOPED(pgpu_results, again);
    struct text page = {0};
    if (!is_done(pgpu_results_open(scratch_file("t4.json", bytes, size), &results)))
        return false;
    const char *json = pgpu_results_json(results);
    HOLDS(is_done(pgpu_results_open(scratch_file("t4.json", json, strlen(json)), &again)));
    HOLDS(strcmp(json, pgpu_results_json(again)) == 0);
    page_append(&(struct groups){(pgpu_results *[]){results, again}, (const char *[]){"a", "b"}, 2},
                &page);
    HOLDS(!page.failed && !strstr(page.data, "<script"));
    text_free(&page);
    return true;
}

const struct fuzz_target command_targets[] = {
    {"npy", read_npy, .make_seeds = make_npy},
    {"expression", read_expression,
     .texts = {"A * (2 + 0x10) % 7 << 3 >= -A && !0 || BIG / 2",
               "A > 1 ? ceil_div(BIG, A) : min(1, max(~A, 010)) ^ A | 5 & 3",
               "int(2.5e0 ** A) // 2 if T in ('a', \"float\") and not E > 1 else python(-7 % A)"}},
    {"condition", read_condition,
     .texts = {"4 <= A * C - B < 64 and (T == 'x' or D % 4 != 1)",
               "not abs(A) / C + min(B, 3) >= max(2 ** 2, -A)",
               "python(A // C * B > 1 or A and B) != (C ** 2 > 60 ? floor(B) : ceil_div(A, -3))"}},
    {"t1", read_t1,
     .texts =
         {"{\"ConfigurationSpace\": {\"TuningParameters\": [{\"Name\": \"B\", \"Values\": "
          "\"[1] + list(range(2, 9, 2)) + [2**i for i in (4, 5) if i > 0]\"}], \"Conditions\": "
          "[{\"Expression\": \"B / 2 > 0\"}]}, \"KernelSpecification\": {\"Language\": \"CUDA\", "
          "\"KernelName\": \"k\", \"KernelFile\": \"k.cu\", \"LocalSize\": {\"X\": \"B\"}, "
          "\"GridDivX\": [\"B\"], \"ProblemSize\": [64], \"Arguments\": [{\"Type\": \"float2\", "
          "\"MemoryType\": \"Vector\", \"Size\": \"max(B)\", \"FillValue\": 1.5}]}}"}},
    {"results", read_results,
     .texts = {"{\"metadata\": {\"timeunit\": \"seconds\"}, \"results\": [{\"configuration\": "
               "{\"A\": 1, "
               "\"<script>\": 0.5}, \"invalidity\": \"correct\", \"times\": {\"runtimes\": [2]}, "
               "\"measurements\": [{\"name\": \"time\", \"value\": 2}]}, {\"configuration\": "
               "{\"A\": 2}, "
               "\"invalidity\": \"compile\", \"message\": \"<script>\"}]}",
               "{\"schema_version\":\"1.0.0\",\"metadata\":{},\"results\":[\n"
               "{\"configuration\":{},\"invalidity\":\"runtime\"},\n{\"configura"}},
    {"words", read_words,
     .texts = {"k.cu k --size=N*2,4 --block 32 -DN=0,1..9:*2 -DM:=N+1 -D T=a\\,b,c --where N>1 "
               "--sample=3",
               "k.cl k --grid=1 --block=1 -DN=2 i32:N+1 c64:1+2j f16:0.5 rand:f32:Nx4 local:8 "
               "check:fill:u8:3:1=>raw:u8:3:a sum:f32:N out:u8:3:c.npy inexpect:a:b --texture "
               "t=a.npy,filter=linear,address=wrap:clamp"}},
    {0},
};
