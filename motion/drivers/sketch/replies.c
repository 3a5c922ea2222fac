// Cuts a sketch's output into lines, and compares them with what its protocol allows.
#include "motion/drivers/sketch/replies.h"

#include <fnmatch.h>
#include <string.h>

enum { QUOTED_MAX = 60, STANDS_FOR_ZERO = 0xff };

static const char SPACES[] = " \t\r\n";

// A text without the spaces at its ends.
typedef struct {
    const char *start;
    size_t length;
} TrimmedText;

static TrimmedText trimmed(const char *text)
{
    TrimmedText core = {.start = text + strspn(text, SPACES)};
    core.length = strlen(core.start);
    while (core.length && strchr(SPACES, core.start[core.length - 1]))
        core.length--;
    return core;
}

static bool is_same(const char *line, const char *text)
{
    const TrimmedText one = trimmed(line);
    const TrimmedText other = trimmed(text);
    return one.length && one.length == other.length &&
           memcmp(one.start, other.start, one.length) == 0;
}

void replies_clear(Replies *replies)
{
    replies->length = 0;
    replies->line[0] = '\0';
    replies->has_ended = false;
}

// Adds the byte to the line. Returns whether it ends the line instead.
static bool add_byte(Replies *replies, uint8_t byte)
{
    if (replies->has_ended)
        replies_clear(replies);
    replies->has_ended = byte == '\n' || byte == '\r';
    if (!replies->has_ended && replies->length < sizeof replies->line - 1) {
        replies->line[replies->length++] = (char)(byte ? byte : STANDS_FOR_ZERO);
        replies->line[replies->length] = '\0';
    }
    return replies->has_ended;
}

static ReplyKind judge_known(const Replies *replies, const char *const *expected)
{
    for (; *expected; expected++)
        if (is_same(replies->line, *expected))
            return REPLY_EXPECTED;
    return is_same(replies->line, replies->protocol->ready.text) ? REPLY_RESTART : REPLY_NONE;
}

static bool is_chatter(Replies *replies)
{
    const SketchProtocol *protocol = replies->protocol;
    const TrimmedText core = trimmed(replies->line);
    replies->line[(size_t)(core.start - replies->line) + core.length] = '\0';
    for (int i = 0; i < protocol->pattern_count; i++)
        if (fnmatch(protocol->ignored[i].text, core.start, 0) == 0)
            return true;
    return !core.length || protocol->answer == SKETCH_ANSWERS_NOTHING;
}

ReplyKind replies_take(Replies *replies, uint8_t byte, const char *const *expected)
{
    const bool ends_line = add_byte(replies, byte);
    if (!ends_line && replies->protocol->answers_in_lines)
        return REPLY_NONE;
    const ReplyKind known = judge_known(replies, expected);
    if (known != REPLY_NONE) {
        replies->has_ended = true;
        return known;
    }
    return !ends_line || is_chatter(replies) ? REPLY_NONE : REPLY_GARBLED;
}

// A bootloader may leave stray bytes before the text, so the line need only contain it.
bool replies_take_at_start(Replies *replies, uint8_t byte)
{
    const TrimmedText ready = trimmed(replies->protocol->ready.text);
    const bool ends_line = add_byte(replies, byte);
    if (!ready.length || (!ends_line && replies->protocol->answers_in_lines))
        return false;
    return memmem(replies->line, replies->length, ready.start, ready.length) != NULL;
}

bool replies_is_in_line(const Replies *replies)
{
    return !replies->has_ended && trimmed(replies->line).length;
}

static bool is_printable(char character)
{
    return character >= ' ' && character <= '~';
}

bool replies_is_noise(const Replies *replies)
{
    for (const char *at = replies->line; *at; at++)
        if (!is_printable(*at) && *at != '\t')
            return true;
    return false;
}

void replies_append_quoted(Error *error, const char *text)
{
    const TrimmedText core = trimmed(text);
    error_append(error, "\"");
    for (size_t i = 0; i < core.length && i < QUOTED_MAX; i++)
        if (is_printable(core.start[i]))
            error_append(error, "%c", core.start[i]);
        else
            error_append(error, "\\x%02x", (uint8_t)core.start[i]);
    error_append(error, core.length > QUOTED_MAX ? "...\"" : "\"");
}
