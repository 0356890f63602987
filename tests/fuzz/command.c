/* What the command reads: NumPy files, expressions and its own words. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/operand.h"
#include "cli/space.h"
#include "fuzz.h"
#include "support.h"

static void forget_complaints(void)
{
    keep_complaints_quiet();
    show_error("%s", "");
}

static bool is_done(outcome result)
{
    HOLDS(result == DONE || *last_complaint());
    return result == DONE;
}

static bool read_npy(const char *bytes, size_t size)
{
    struct npy_array read = {0};
    struct npy_array again = {0};
    const char *path = scratch_file("a.npy", bytes, size);
    forget_complaints();
    const bool accepted = is_done(npy_read(path, &read));
    if (accepted) {
        HOLDS(npy_count(&read) * npy_item_size(&read) < size);
        HOLDS(npy_write(path, &read) == DONE && npy_read(path, &again) == DONE);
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
        HOLDS(size > 32 && strstr(scope.problem, "nest"));
    text_free(&wrapped);
    return true;
}

static outcome read_configuration(struct space *space)
{
    const struct options *options = space->options;
    uint64_t number;
    bool passes;
    CHECK(space_next(space, &number, &passes));
    HOLDS(number < space->size);
    struct scope scope = space_select(space, number);
    for (size_t i = 0; scope.defines[i]; i++) {
        json_t *text = json_text(scope.defines[i]);
        HOLDS(json_string_length(text) >= strlen(scope.defines[i]));
        json_decref(text);
    }
    outcome result = DONE;
    for (size_t i = 2; result == DONE && i < options->positional.count; i++) {
        struct operand operand = {0};
        result = operand_parse(options->positional.items[i], &scope, &operand);
        operand_free(&operand);
    }
    for (size_t i = 0; result == DONE && i < options->textures.count; i++) {
        struct named named = {0};
        result = named_parse(options->textures.items[i], true, &named);
        named_free(&named);
    }
    return result;
}

/* No file is opened, and no array is made. */
static bool read_words(const char *line, size_t size)
{
    char *copy = must(strndup(line, size));
    struct words words = {0};
    struct options options;
    for (char *rest = copy; rest;)
        words_add(&words, strsep(&rest, " "));
    forget_complaints();
    outcome result = options_parse(COMMAND_BENCH, (char **)words.items, words.count, &options);
    if (result == DONE) {
        struct space space;
        result = space_create(&options, true, &space);
        for (int i = 0; i < 4 && result == DONE && space_has_next(&space); i++)
            result = read_configuration(&space);
        space_free(&space);
    }
    options_free(&options);
    free(words.items);
    free(copy);
    return is_done(result);
}

const struct fuzz_target command_targets[] = {
    {"npy", read_npy, .make_seeds = make_npy},
    {"expression", read_expression,
     .texts = {"A * (2 + 0x10) % 7 << 3 >= -A && !0 || BIG / 2",
               "A > 1 ? ceil_div(BIG, A) : min(1, max(~A, 010)) ^ A | 5 & 3"}},
    {"words", read_words,
     .texts = {"k.cu k --size=N*2,4 --block 32 -DN=1..9:2 -D T=a\\,b,c --where N>1 --sample=3",
               "k.cl k --grid=1 --block=1 -DN=2 i32:N+1 c64:1+2j f16:0.5 rand:f32:Nx4 local:8 "
               "out:u8:3:c.npy inexpect:a:b --texture t=a.npy,filter=linear,address=wrap:clamp"}},
    {0},
};
