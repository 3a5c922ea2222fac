// Writes attempts as CSV. Text is always quoted, and lines end in CR LF.
#include "app/commands/history/csv.h"

#include "common/base/memory.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const char *const COLUMNS[] = {
    "id",         "armed_at",  "kind",       "solved",     "total_ms",  "scan_ms",
    "think_ms",   "move_ms",   "turning_ms", "sliding_ms", "length",    "recoveries",
    "confidence", "speed",     "rig",        "reason",     "state",     "solution",
    "scramble",   "throttled", "version",    "puzzle",     "confirmed", "setup",
    "tolerance",  "label",     "note",       "counts",     "excluded",  "unscrambled"};

// Returns whether a spreadsheet could take the text for a formula, a number, a date or a truth
// value. Moves and reasons have digits and spaces, but never look like the date "Mar 2027".
static bool needs_apostrophe(const char *column, const char *text)
{
    if (strcmp(column, "armed_at") == 0 && !text[strspn(text, "0123456789-T:Z")])
        return false;
    if (!isalpha((unsigned char)*text))
        return *text != '\0';
    if (strcasecmp(text, "true") == 0 || strcasecmp(text, "false") == 0)
        return true;
    const bool is_typed = strcmp(column, "label") == 0 || strcmp(column, "note") == 0;
    return strpbrk(text, "0123456789") && (is_typed || !strchr(text, ' '));
}

static void write_text(FILE *stream, const char *column, const char *text)
{
    fputs(needs_apostrophe(column, text) ? "\"'" : "\"", stream);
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
            write_text(stream, name, json_string_value(value));
        else if (value)
            json_dumpf(value, stream, JSON_ENCODE_ANY | JSON_REAL_PRECISION(12));
        fputs(i + 1 < COUNT_OF(COLUMNS) ? "," : "\r\n", stream);
    }
}
