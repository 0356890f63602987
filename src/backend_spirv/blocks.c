/* The last edits, which take a whole function at a time. Every value has a name by now. */
#include <stdlib.h>

#include "backend_spirv/pipeline.h"

#define SWITCH "@_Z20__spirv_SpecConstantib"

struct block {
    struct line text; /* all of its lines */
    bool is_placed;
};

/* Appends a function's blocks in the order in which a search from the first meets them. */
static void put_in_order(struct block *blocks, size_t count, const struct map *labels,
                         struct text *edited)
{
    const char *const mark = "label %";
    size_t *order = calloc(count, sizeof *order);
    edited->failed |= !order;
    blocks[0].is_placed = true;
    for (size_t next = 0, placed = 1; order && next < placed; next++) {
        struct line rest = blocks[order[next]].text;
        text_append_bytes(edited, rest.at, rest.length);
        for (const char *at; (at = line_find(rest, mark));) {
            struct text label = {0};
            size_t index;
            at += strlen(mark) - 1;
            text_append_bytes(&label, at + 1, symbol_length(at) - 1);
            if (map_find(labels, text_string(&label), &index) && !blocks[index].is_placed) {
                blocks[index].is_placed = true;
                order[placed++] = index;
            }
            edited->failed |= label.failed;
            text_free(&label);
            rest = (struct line){at, rest.length - (size_t)(at - rest.at)};
        }
    }
    for (size_t i = 0; i < count; i++)
        if (!blocks[i].is_placed)
            text_append_bytes(edited, blocks[i].text.at, blocks[i].text.length);
    free(order);
}

/* SPIR-V needs a block to follow those that dominate it, which LLVM's passes do not see to. */
static void order_blocks(const struct pipeline *pipeline, struct line body, struct text *edited)
{
    struct block *blocks = NULL;
    struct map labels = {0};
    size_t count = 0;
    (void)pipeline;
    for (struct line line = {body.at, 0}; line_advance(&line) && *line.at != '}';) {
        if (*line.at == ' ' || (edited->failed |= !GROW(blocks, count)))
            continue;
        struct text label = {0};
        text_append_bytes(&label, line.at, strcspn(line.at, ":"));
        map_add(&labels, text_string(&label), count);
        edited->failed |= label.failed || labels.failed;
        text_free(&label);
        if (count > 0)
            blocks[count - 1].text.length = (size_t)(line.at - blocks[count - 1].text.at);
        blocks[count++] =
            (struct block){{line.at, body.length - (size_t)(line.at - body.at)}, false};
    }
    if (count > 0 && !edited->failed)
        put_in_order(blocks, count, &labels, edited);
    map_free(&labels);
    free(blocks);
}

static void put_anchors(const struct pipeline *pipeline, struct line body, size_t number,
                        struct text *edited)
{
    const char *const mark = " = alloca ";
    text_append(edited,
                "  %%pgpu_anchors_%zu = call spir_func i1 " SWITCH "(i32 0, i1 false)\n"
                "  br i1 %%pgpu_anchors_%zu, label %%pgpu_anchor_%zu, label %%pgpu_return_%zu\n"
                "pgpu_anchor_%zu:\n",
                number, number, number, number, number);
    size_t count = 0;
    struct line line = {body.at, 0};
    for (line_advance(&line); line_advance(&line) && *line.at == ' ';) {
        const char *type = line_find(line, mark);
        const char *end = line_find(line, ", align ");
        if (!type || !end)
            continue;
        const int name_length = (int)(type - line.at);
        type += strlen(mark);
        count++;
        text_append(edited, "  %%pgpu_first_%zu_%zu = bitcast ", number, count);
        if (has_typed_pointers(pipeline))
            text_append(edited, "%.*s*", (int)(end - type), type);
        else
            text_append_string(edited, "ptr");
        text_append(
            edited,
            "%.*s to i8*\n  %%pgpu_byte_%zu_%zu = load volatile i8, i8* %%pgpu_first_%zu_%zu\n",
            name_length, line.at, number, count, number, count);
    }
    text_append(edited, "  br label %%pgpu_return_%zu\npgpu_return_%zu:\n", number, number);
}

/* Where a loop with a barrier has two ways out, PoCL 7 gives all threads one copy of a private
 * array that it does not see used on both sides of a barrier. So each array is used at the kernel's
 * end. That would keep other drivers from holding it in registers, so it hangs on a switch: see
 * spirv_contract.h. */
static void anchor_arrays(const struct pipeline *pipeline, struct line body, struct text *edited)
{
    const bool is_needed =
        line_find(body, " = alloca ") && line_find(body, "__spirv_ControlBarrier");
    size_t count = 0;
    for (struct line line = {body.at, 0}; line_advance(&line) && *line.at != '}';) {
        if (is_needed && string_starts_with(line.at, "  ret void"))
            put_anchors(pipeline, body, count++, edited);
        text_append_bytes(edited, line.at, line.length + 1);
    }
}

typedef void body_editor(const struct pipeline *pipeline, struct line body, struct text *edited);

static void edit_each_body(struct pipeline *pipeline, body_editor *edit)
{
    struct text edited = {.failed = pipeline->code.failed};
    const char *at = text_string(&pipeline->code);
    for (const char *head, *end; (head = strstr(at, "\ndefine ")) && (end = strstr(head, "\n}\n"));
         at = end + 1) {
        const char *body = strchr(head + 1, '\n') + 1;
        text_append_bytes(&edited, at, (size_t)(body - at));
        edit(pipeline, (struct line){body, (size_t)(end + 1 - body)}, &edited);
    }
    text_append_string(&edited, at);
    text_free(&pipeline->code);
    pipeline->code = edited;
}

void edit_blocks(struct pipeline *pipeline)
{
    edit_each_body(pipeline, order_blocks);
    edit_each_body(pipeline, anchor_arrays);
    if (strstr(text_string(&pipeline->code), SWITCH))
        text_append_string(&pipeline->code, "declare spir_func i1 " SWITCH "(i32, i1)\n");
}
