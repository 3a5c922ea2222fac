// Reads INI text with inih, which is given one cleaned line at a time.
#include "common/base/io/ini_file.h"

#include "common/base/io/text.h"

#include <ctype.h>
#include <ini.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *rest; // of the plain text
    const char *typed_line; // the last line read, in the text as it was typed
    int line;
    bool has_keys, failed;
    IniHandler *handler;
    void *context;
    Error *error;
} IniReader;

// Returns the length of a line without its comment. inih itself knows only one kind of comment.
static size_t meaningful_length(const char *line)
{
    size_t length = 0;
    for (bool quoted = false; line[length] && line[length] != '\n'; length++) {
        quoted ^= line[length] == '"';
        if (!quoted && (line[length] == ';' || line[length] == '#'))
            break;
    }
    while (length > 0 && isspace((unsigned char)line[length - 1]))
        length--;
    return length;
}

static const char *next_line(const char *line)
{
    const char *end = line + strcspn(line, "\n");
    return *end ? end + 1 : end;
}

// Copies a name in lower case, with one `gap` for each run of spaces, hyphens and underscores.
static void normalise_name(const char *name, char gap, char *tidy)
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

// inih tells of a section only through its keys, and it may have none.
static bool take_heading(IniReader *reader, const char *line)
{
    char name[INI_FILE_LINE_MAX + 1] = "";
    char tidy[INI_FILE_LINE_MAX + 1];
    text_append(name, sizeof name, "%.*s", (int)strcspn(line + 1, "]"), line + 1);
    normalise_name(name, ' ', tidy);
    const IniEntry entry = {.line = reader->line, .section = tidy};
    return reader->handler(reader->context, &entry, reader->error);
}

// Gives inih the next line, without its indentation, which inih would join to the line above.
static char *read_line(char *line, int room, void *stream)
{
    IniReader *reader = stream;
    if (reader->failed || !*reader->rest)
        return NULL;
    if (reader->line++)
        reader->typed_line = next_line(reader->typed_line);
    const char *start = reader->rest + strspn(reader->rest, " \t");
    reader->rest = next_line(start);
    const size_t length = meaningful_length(start);
    if (length > INI_FILE_LINE_MAX || length >= (size_t)room) {
        error_record(reader->error, ERROR_INPUT, "too long: the limit is %d characters a line",
                     INI_FILE_LINE_MAX);
        reader->failed = true;
        return NULL;
    }
    memcpy(line, start, length);
    line[length] = '\0';
    reader->failed = *line == '[' && !take_heading(reader, line);
    return reader->failed ? NULL : line;
}

static const char *unquote(const char *value, size_t length, char bare[INI_FILE_LINE_MAX + 1])
{
    const bool quoted = length >= 2 && strchr("\"'", value[0]) && value[length - 1] == value[0];
    text_append(bare, INI_FILE_LINE_MAX + 1, "%.*s", (int)length - 2 * quoted, value + quoted);
    return text_trim(bare);
}

// Returns the line's value with its own characters. Returns the normalised `value` if that fails,
// as it does when the marks around it were look-alikes too.
static const char *typed_value(const char *line, const char *value,
                               char bare[INI_FILE_LINE_MAX + 1])
{
    line += strcspn(line, "=:\n");
    line += strspn(line, "=: \t");
    const char *typed = unquote(line, meaningful_length(line), bare);
    char *plain = text_normalise(typed, &(Error){0});
    const bool is_same = plain && strcmp(plain, value) == 0;
    free(plain);
    return is_same ? typed : value;
}

static int take_entry(void *user, const char *section, const char *key, const char *value)
{
    IniReader *reader = user;
    char tidy_section[INI_FILE_LINE_MAX + 1];
    char tidy_key[INI_FILE_LINE_MAX + 1];
    char bare[2][INI_FILE_LINE_MAX + 1] = {"", ""};
    reader->has_keys = true;
    normalise_name(section, ' ', tidy_section);
    normalise_name(key, '_', tidy_key);
    value = unquote(value, strlen(value), bare[0]);
    const IniEntry entry = {reader->line, tidy_section, tidy_key, value,
                            typed_value(reader->typed_line, value, bare[1])};
    reader->failed = !reader->handler(reader->context, &entry, reader->error);
    return !reader->failed;
}

bool ini_file_parse(const char *text, IniHandler *handler, void *context, Error *error)
{
    char *typed = text_decode(text, strlen(text), error);
    char *plain = typed ? text_normalise(typed, error) : NULL;
    if (!plain) {
        free(typed);
        return false;
    }
    IniReader reader = {
        .rest = plain, .typed_line = typed, .handler = handler, .context = context, .error = error};
    const int bad_line = ini_parse_stream(read_line, &reader, take_entry, &reader);
    free(plain);
    free(typed);
    if (bad_line != 0 && !(reader.failed && bad_line == reader.line))
        return FAIL(error, ERROR_INPUT, "line %d: expected [section] or key = value", bad_line);
    if (reader.failed)
        return FAIL_IN(error, "line %d", reader.line);
    return reader.has_keys ||
           FAIL(error, ERROR_INPUT, "it is empty: there is no key = value in it");
}
