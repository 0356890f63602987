/* The text and the tables of a report's page. */
#include "page.h"

#include <stdlib.h>

#include "base/expression.h"

extern const char embedded_page_css[];

enum {
    COLOURS = 6,
    OPEN_ROWS = 15,
    MAX_ROWS = 500,
    EXAMPLES = 3
};

void page_append_text(struct text *page, const char *text)
{
    json_t *valid = must(json_text(text));
    for (const char *c = json_string_value(valid); *c; c++)
        if (strchr("<>&\"'", *c))
            text_append(page, "&#%d;", *c);
        else
            text_append_bytes(page, c, 1);
    json_decref(valid);
}

/* Appends `text` between two pieces of markup. */
static void wrap(struct text *page, const char *before, const char *text, const char *after)
{
    text_append_string(page, before);
    page_append_text(page, text);
    text_append_string(page, after);
}

static const json_t *metadata_of(const struct series *series)
{
    return json_object_get(series->document, "metadata");
}

static void describe(const struct groups *groups, size_t index, struct series *series)
{
    *series = (struct series){groups->items[index], results_document(groups->items[index]),
                              .colour = index % COLOURS};
    for (const pgpu_trial *trial; (trial = pgpu_results_get(series->results, series->count));
         series->count++)
        series->valid += trial->verdict == PGPU_VERDICT_CORRECT;
    const json_t *metadata = metadata_of(series);
    const char *kernel = json_get_text(metadata, "kernel");
    const char *device = json_get_text(metadata, "device");
    const char *sizes = json_get_text(json_object_get(metadata, "problem"), "sizes");
    text_append(&series->name, "%s%s%s%s%s", kernel, *kernel ? " on " : "",
                *device ? device : os_path_name(groups->paths[index]), *sizes ? " at " : "", sizes);
    const pgpu_trial *best = pgpu_results_get(series->results, 0);
    series->unit = best ? best->unit : "";
}

static void append_value(struct text *page, const struct series *series, double value)
{
    text_append(page, "%.4g ", value);
    page_append_text(page, series->unit);
}

static bool has_defines(const pgpu_trial *trial, const pgpu_trial *other)
{
    const struct scope scope = {.defines = trial->defines};
    for (const char *const *define = other->defines; *define; define++) {
        const size_t length = strcspn(*define, "=");
        const char *value = scope_look_up(&scope, *define, length);
        if (!value || strcmp(value, *define + length + 1) != 0)
            return false;
    }
    return true;
}

/* How one series' winner did in another. */
static void append_crossing(struct text *page, const pgpu_trial *winner, const struct series *where)
{
    const pgpu_trial *trial;
    for (size_t rank = 0;
         (trial = pgpu_results_get(where->results, rank)) && !has_defines(trial, winner);)
        rank++;
    if (trial && trial->verdict == PGPU_VERDICT_CORRECT && trial->value > 0)
        text_append(page, "<td class=number>%.0f%%</td>",
                    100 * pgpu_results_get(where->results, 0)->value / trial->value);
    else
        text_append(page, "<td class='number note'>%s</td>",
                    trial ? verdict_phrase(trial->verdict) : "not tried");
}

static void append_comparison(struct text *page, const struct series *all, size_t count)
{
    text_append_string(
        page, "<h2>Side by side</h2>\n<p class=note>The last columns give each winner's "
              "share of the best speed in the other results.</p>\n<div class=wide><table>\n"
              "<tr><th></th><th>Results</th><th>Winner</th><th class=number>Best</th><th "
              "class=number>Valid</th>");
    for (size_t i = 0; i < count; i++)
        text_append(page, "<th class=number>In %zu</th>", i + 1);
    for (size_t i = 0; i < count; i++) {
        const pgpu_trial *winner = all[i].valid > 0 ? pgpu_results_get(all[i].results, 0) : NULL;
        text_append(page, "</tr>\n<tr><td class=number>%zu</td><td><a href='#results-%zu'>", i + 1,
                    i + 1);
        wrap(page, "", text_string(&all[i].name), "</a></td>");
        wrap(page, "<td class=label>", winner ? winner->label : "", "</td><td class=number>");
        if (winner)
            append_value(page, &all[i], winner->value);
        text_append(page, "</td><td class=number>%zu of %zu</td>", all[i].valid, all[i].count);
        for (size_t j = 0; winner && j < count; j++)
            append_crossing(page, winner, &all[j]);
    }
    text_append_string(page, "</tr>\n</table></div>\n");
}

static void append_rows(struct text *page, const struct series *series, size_t first, size_t end)
{
    const double best = pgpu_results_get(series->results, 0)->value;
    text_append_string(
        page, "<div class=wide><table>\n<tr><th class=number>Rank</th><th>Configuration</th>"
              "<th class=number>Result</th><th colspan=2>Share of the best speed</th></tr>\n");
    for (size_t rank = first; rank < end; rank++) {
        const pgpu_trial *trial = pgpu_results_get(series->results, rank);
        text_append(page, "<tr><td class=number>%zu</td>", rank + 1);
        wrap(page, "<td class=label>", trial->label, "</td><td class=number>");
        append_value(page, series, trial->value);
        if (best > 0)
            text_append(page,
                        "</td><td><div class=track><div class=bar "
                        "style='width:%.1f%%'></div></div></td><td class=number>%.1f%%",
                        100 * best / trial->value, 100 * best / trial->value);
        text_append_string(page, "</td></tr>\n");
    }
    text_append_string(page, "</table></div>\n");
}

static void append_ranking(struct text *page, const struct series *series)
{
    const size_t last = series->valid < MAX_ROWS ? series->valid : MAX_ROWS;
    text_append_string(page, "<h3>Ranking</h3>\n");
    append_rows(page, series, 0, last < OPEN_ROWS ? last : OPEN_ROWS);
    if (last <= OPEN_ROWS)
        return;
    text_append(page, "<details><summary>Ranks %d to %zu, of %zu</summary>\n", OPEN_ROWS + 1, last,
                series->valid);
    append_rows(page, series, OPEN_ROWS, last);
    text_append_string(page, "</details>\n");
}

static void append_failures(struct text *page, const struct series *series)
{
    text_append_string(page, "<h3>Failures</h3>\n");
    text_append_string(page, series->valid == series->count ? "<p>There were none.</p>\n"
                                                            : "<div class=wide><table>\n");
    for (pgpu_verdict verdict = PGPU_VERDICT_COMPILE; t4_verdict_name(verdict); verdict++) {
        struct text examples = {0};
        size_t count = 0;
        for (size_t rank = series->valid; rank < series->count; rank++) {
            const pgpu_trial *trial = pgpu_results_get(series->results, rank);
            if (trial->verdict == verdict && count++ < EXAMPLES) {
                wrap(&examples, "<p><span class=label>", trial->label, "</span>");
                wrap(&examples, "<br><span class=note>", trial->message, "</span></p>");
            }
        }
        if (count > 0)
            text_append(page, "<tr><td class=number>%zu %s</td><td>%s</td></tr>\n", count,
                        verdict_phrase(verdict), text_string(&examples));
        page->failed |= examples.failed;
        text_free(&examples);
    }
    text_append_string(page, series->valid == series->count ? "" : "</table></div>\n");
}

static void append_series(struct text *page, const struct series *series, size_t index)
{
    const json_t *metadata = metadata_of(series);
    text_append(page, "<section class=c%zu id=results-%zu>\n", series->colour, index + 1);
    wrap(page, "<h2>", text_string(&series->name), "</h2>\n");
    text_append(
        page, "<p>%zu of %zu configurations are valid.%s%s</p>\n", series->valid, series->count,
        json_is_false(json_object_get(metadata, "verified")) ? " No answers were checked." : "",
        json_is_true(json_object_get(metadata, "simulated"))
            ? " These are times of a simulation, and say nothing of a GPU."
            : "");
    if (series->valid > 0) {
        append_ranking(page, series);
        chart_progress(series, page);
        chart_effects(series, page);
    }
    append_failures(page, series);
    text_append_string(page, "</section>\n");
}

void page_append(const struct groups *groups, struct text *page)
{
    struct series *all = must(calloc(groups->count, sizeof *all));
    for (size_t i = 0; i < groups->count; i++)
        describe(groups, i, &all[i]);
    text_append(page,
                "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
                "<meta name=viewport content='width=device-width, initial-scale=1'>\n"
                "<title>Tuning results</title>\n<style>\n%s</style>\n<h1>Tuning results</h1>\n",
                embedded_page_css);
    if (groups->count > 1)
        append_comparison(page, all, groups->count);
    for (size_t i = 0; i < groups->count; i++)
        append_series(page, &all[i], i);
    text_append_string(page, "</html>\n");
    for (size_t i = 0; i < groups->count; i++) {
        page->failed |= all[i].name.failed;
        text_free(&all[i].name);
        json_decref(all[i].document);
    }
    free(all);
}
