// Feeds inih one clean line at a time.
#include "common/base/io/ini_file.h"

#include "common/base/io/text.h"

#include <ctype.h>
#include <ini.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *rest;
    int line;
    bool failed;
    IniHandler *handler;
    void *context;
    Error *error;
} Reader;

// Leaves out indentation, which inih would join to the line above, and comments, of which it
// knows only one kind.
static char *read_line(char *line, int room, void *stream)
{
    Reader *reader = stream;
    if (reader->failed || !*reader->rest)
        return NULL;
    reader->line++;
    const char *start = reader->rest + strspn(reader->rest, " \t");
    const char *end = start + strcspn(start, "\n");
    reader->rest = *end ? end + 1 : end;
    size_t length = 0;
    for (bool quoted = false; start + length < end; length++) {
        quoted ^= start[length] == '"';
        if (!quoted && (start[length] == ';' || start[length] == '#'))
            break;
    }
    while (length > 0 && isspace((unsigned char)start[length - 1]))
        length--;
    if (length > INI_FILE_LINE_MAX || length >= (size_t)room) {
        error_record(reader->error, ERROR_INPUT, "too long: the limit is %d characters a line",
                     INI_FILE_LINE_MAX);
        reader->failed = true;
        return NULL;
    }
    memcpy(line, start, length);
    line[length] = '\0';
    return line;
}

static void tidy_name(const char *name, char gap, char *tidy)
{
    const char *start = tidy;
    for (bool parted = false; *name; name++) {
        if (isspace((unsigned char)*name) || *name == '-' || *name == '_') {
            parted = tidy > start;
            continue;
        }
        if (parted)
            *tidy++ = gap;
        parted = false;
        *tidy++ = (char)tolower((unsigned char)*name);
    }
    *tidy = '\0';
}

static int take_entry(void *user, const char *section, const char *key, const char *value)
{
    Reader *reader = user;
    char tidy_section[INI_FILE_LINE_MAX + 1];
    char tidy_key[INI_FILE_LINE_MAX + 1];
    char bare[INI_FILE_LINE_MAX + 1] = "";
    tidy_name(section, ' ', tidy_section);
    tidy_name(key, '_', tidy_key);
    const int length = (int)strlen(value);
    const bool quoted = length >= 2 && strchr("\"'", value[0]) && value[length - 1] == value[0];
    text_append(bare, sizeof bare, "%.*s", length - 2 * quoted, value + quoted);
    const IniEntry entry = {reader->line, tidy_section, tidy_key, text_trim(bare)};
    reader->failed = !reader->handler(reader->context, &entry, reader->error);
    return !reader->failed;
}

bool ini_file_parse(const char *text, IniHandler *handler, void *context, Error *error)
{
    char *plain = text_plain(text, error);
    if (!plain)
        return false;
    Reader reader = {.rest = plain, .handler = handler, .context = context, .error = error};
    const int bad_line = ini_parse_stream(read_line, &reader, take_entry, &reader);
    free(plain);
    if (bad_line != 0 && !(reader.failed && bad_line == reader.line))
        return FAIL(error, ERROR_INPUT, "line %d: expected [section] or key = value", bad_line);
    return !reader.failed || FAIL_IN(error, "line %d", reader.line);
}
