// Takes the moves and the puzzle out of a link's query.
#include "common/puzzle/text/pasted/link.h"

#include "common/base/io/text.h"
#include "common/puzzle/text/pasted/characters.h"

#include <ctype.h>
#include <stdlib.h>

#define WRAPPING SPACES "<>\""

bool link_is_alone(const char *text)
{
    text += strspn(text, WRAPPING);
    const size_t address = strcspn(text, "?" SPACES);
    const size_t length = strcspn(text, "\n");
    return isalpha((unsigned char)*text) && text[address] == '?' && memchr(text, '.', address) &&
           memchr(text, '=', length) && !text[length + strspn(text + length, WRAPPING)];
}

// The viewers write a space as _ or +, and a prime as -. A true dash is &#45; in some of them.
static void unescape(char *value)
{
    char *out = value;
    for (const char *in = value; *in; in++) {
        const bool is_escape =
            *in == '%' && isxdigit((unsigned char)in[1]) && isxdigit((unsigned char)in[2]);
        const long byte =
            is_escape ? strtol((char[]){in[1], in[2], 0}, NULL, 16) : (unsigned char)*in;
        *out++ = (char)(is_among(*in, "_+") || byte == '\r' ? ' ' : byte ? byte : '?');
        in += is_escape ? 2 : 0;
    }
    *out = '\0';
    out = value;
    for (const char *in = value; *in; in++) {
        const bool is_dash = strncmp(in, "&#45;", 5) == 0;
        const bool is_range =
            *in == '-' && out > value && digits_at(in + 1) && isdigit((unsigned char)out[-1]);
        *out++ = (char)(is_dash ? '-' : *in == '-' && !is_range ? '\'' : *in);
        in += is_dash ? 4 : 0;
    }
    *out = '\0';
}

static bool holds_moves(const char *key)
{
    return strcmp(key, "setup") == 0 || strcmp(key, "setup-alg") == 0 ||
           strcmp(key, "scramble") == 0 || strcmp(key, "alg") == 0;
}

bool link_take_moves(char *text, Puzzle *puzzle, Error *error)
{
    char *query = strchr(text, '?') + 1;
    query[strcspn(query, "#>\"\n")] = '\0';
    const char *moves = NULL;
    const char *moves_key = NULL;
    while (query) {
        char *value = strsep(&query, "&");
        const char *key = strsep(&value, "=");
        key += strncmp(key, "amp;", 4) == 0 ? 4 : 0;
        if (!value)
            continue;
        unescape(value);
        value = text_trim(value);
        if ((strcmp(key, "puzzle") == 0 || strcmp(key, "pzl") == 0) &&
            !(*puzzle = puzzle_from_name(value)))
            return FAIL(error, ERROR_INPUT, "the link is for another puzzle, \"%s\"",
                        text_quote(value).text);
        if (!*value || !holds_moves(key))
            continue;
        if (moves)
            return FAIL(
                error, ERROR_INPUT,
                "the link has moves in both \"%s\" and \"%s\"; give only those that you mean",
                moves_key, key);
        moves = value;
        moves_key = key;
    }
    if (!moves)
        return FAIL(error, ERROR_INPUT, "the link has no moves in a setup, scramble or alg");
    memmove(text, moves, strlen(moves) + 1);
    return true;
}
