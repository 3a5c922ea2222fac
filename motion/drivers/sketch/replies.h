// Reads what a sketch prints, a byte at a time, and tells its answers from its chatter.
#pragma once

#include "common/base/error.h"
#include "common/rig/sketch/protocol.h"

#include <stddef.h>

typedef enum {
    REPLY_NONE, // an unfinished line, an empty one, or chatter
    REPLY_EXPECTED,
    REPLY_RESTART, // the text that the sketch prints when it has started
    REPLY_GARBLED,
} ReplyKind;

// Starts zeroed but for the protocol, which must outlive it.
typedef struct {
    const SketchProtocol *protocol;
    size_t length; // of the line so far; the end of a longer one is dropped
    bool has_ended; // the line has been judged, and the next byte begins another
    char line[SKETCH_MESSAGE_BYTES_MAX + 1];
} Replies;

// Takes a byte, and judges the line if that ends it. `expected` are the texts that count as the
// awaited answer, and end with NULL. Spaces at the ends of any text do not count.
ReplyKind replies_take(Replies *replies, uint8_t byte, const char *const *expected);
// Takes a byte from a sketch that is starting. Returns whether it has now printed its `ready` text.
bool replies_take_at_start(Replies *replies, uint8_t byte);
// Drops the line so far.
void replies_clear(Replies *replies);

// Returns whether a line has begun and not ended.
bool replies_is_in_line(const Replies *replies);
// Returns whether the last line has bytes that are no text, as with a wrong baud rate.
bool replies_is_noise(const Replies *replies);
// Appends the start of a text to an error's message, in quotes and with a rig file's escapes.
void replies_append_quoted(Error *error, const char *text);
