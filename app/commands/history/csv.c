// Writes attempts as CSV. Text is always quoted, and lines end in CR LF.
#include "app/commands/history/csv.h"

#include "common/base/memory.h"

#include <ctype.h>
#include <string.h>

static const char *const COLUMNS[] = {
    "id",         "armed_at",  "kind",       "solved",     "total_ms",  "scan_ms",
    "think_ms",   "move_ms",   "turning_ms", "sliding_ms", "length",    "recoveries",
    "confidence", "speed",     "rig",        "reason",     "state",     "solution",
    "scramble",   "throttled", "version",    "puzzle",     "confirmed", "setup",
    "tolerance",  "label",     "note",       "counts",     "excluded",  "unscrambled"};

// A spreadsheet would take some texts for a formula, a number or a date. An apostrophe stops that.
static void write_text(FILE *stream, const char *text, bool is_ours)
{
    const bool has_space = strchr(text, ' ');
    const bool is_plain =
        isalpha((unsigned char)*text) && (has_space || !strpbrk(text, "0123456789"));
    fputs(!*text || is_ours || is_plain ? "\"" : "\"'", stream);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', stream);
        fputc(*text, stream);
    }
    fputc('"', stream);
}

void csv_write_header(FILE *stream)
{
    for (size_t i = 0; i < COUNT_OF(COLUMNS); i++)
        fprintf(stream, "%s%s", COLUMNS[i], i + 1 < COUNT_OF(COLUMNS) ? "," : "\r\n");
}

void csv_write_row(FILE *stream, const json_t *result)
{
    for (size_t i = 0; i < COUNT_OF(COLUMNS); i++) {
        const char *name = COLUMNS[i];
        const json_t *value = json_object_get(result, name);
        if (!value) // the splits are in `ms`
            value = json_object_getn(json_object_get(result, "ms"), name, strcspn(name, "_"));
        if (json_is_string(value))
            write_text(stream, json_string_value(value),
                       strcmp(name, "armed_at") == 0 &&
                           strspn(json_string_value(value), "0123456789-T:Z") ==
                               json_string_length(value));
        else if (value)
            json_dumpf(value, stream, JSON_ENCODE_ANY | JSON_REAL_PRECISION(12));
        fputs(i + 1 < COUNT_OF(COLUMNS) ? "," : "\r\n", stream);
    }
}
