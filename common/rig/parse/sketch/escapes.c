// Replaces the escapes in a sketch's texts.
#include "common/rig/parse/sketch/escapes.h"

#include "common/base/io/text.h"
#include "common/rig/settings.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// Returns the byte of the escape that follows a backslash, and steps past it. Returns 0 if there is
// no such escape.
static char read_escape(const char **at)
{
    static const char letters[] = "nrste\\";
    static const char bytes[] = "\n\r \t\x1b\\";
    const char *start = *at;
    const char *letter = *start ? strchr(letters, *start) : NULL;
    if (letter) {
        *at += 1;
        return bytes[letter - letters];
    }
    if (*start != 'x' || !isxdigit((unsigned char)start[1]) || !isxdigit((unsigned char)start[2]))
        return 0;
    *at += 3;
    return (char)strtol((char[]){start[1], start[2], 0}, NULL, 16);
}

bool escapes_read(const char *written, SketchText *text, Error *error)
{
    *text = (SketchText){0};
    if (strcasecmp(written, "none") == 0)
        return true;
    size_t length = 0;
    for (const char *at = written; *at; length++) {
        if (length == SKETCH_TEXT_MAX - 1)
            return FAIL(error, ERROR_INPUT, "\"%s\" is too long: the limit is %d bytes",
                        text_quote(written).text, SKETCH_TEXT_MAX - 1);
        text->text[length] = *at++;
        if (text->text[length] == '\\')
            text->text[length] = read_escape(&at);
        if (!text->text[length])
            return FAIL(error, ERROR_INPUT,
                        "\"%s\" has an unknown escape; there are \\n, \\r, \\s for a space, \\t, "
                        "\\e, \\\\, and \\x01 to \\xff",
                        text_quote(written).text);
    }
    return true;
}

bool escapes_read_list(const char *written, SketchText *texts, int room, int *count, Error *error)
{
    char copy[RIG_TEXT_MAX] = "";
    text_append(copy, sizeof copy, "%s", written);
    *count = 0;
    for (char *rest = copy; rest;) {
        SketchText text;
        if (!escapes_read(text_trim(strsep(&rest, "|")), &text, error))
            return false;
        if (!*text.text)
            continue;
        if (*count == room)
            return FAIL(error, ERROR_INPUT, "the list is too long: the limit is %d", room);
        texts[(*count)++] = text;
    }
    return true;
}
