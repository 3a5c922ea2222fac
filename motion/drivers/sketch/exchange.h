// One exchange with a sketch: the text of a message, the answer that it awaits, and when each of
// its commands has ended.
#pragma once

#include "common/rig/sketch/protocol.h"
#include "motion/timeline/segment.h"

typedef struct {
    const SketchCommands *sketch;
    const SketchProtocol *protocol;
    SketchMessage message;
    char text[SKETCH_MESSAGE_BYTES_MAX + 1]; // as it is sent; empty if nothing is
    char body[SKETCH_MESSAGE_BYTES_MAX + 1]; // the commands alone, with their separators
    int64_t sent_ns;
    int64_t arrived_ns; // when the last byte has crossed the wire
    int ended; // how many of the commands have
    int64_t ended_ns[SKETCH_MESSAGE_MOVES_MAX];
} Exchange;

// Begins the exchange of a message that is sent now, over a wire that takes `byte_ns` for a byte.
// `sketch` and `protocol` must be set already.
void exchange_begin(Exchange *exchange, const SketchMessage *message, int64_t byte_ns,
                    int64_t now_ns);
// Returns whether some of its commands have not ended.
bool exchange_is_open(const Exchange *exchange);
// Returns when the command with this index began.
int64_t exchange_start_ns(const Exchange *exchange, int index);

// Fills `expected` with the texts that would answer it now, and then NULL.
void exchange_list_expected(const Exchange *exchange, const char *expected[3]);
// Returns the text that the awaited answer is to. The exchange must be open.
const char *exchange_awaited(const Exchange *exchange);
// Returns how long the awaited answer may take. The exchange must be open.
int64_t exchange_patience_ns(const Exchange *exchange);
// Returns whether the awaited answer has taken longer than that.
bool exchange_is_overdue(const Exchange *exchange, int64_t now_ns);
// Takes note of the awaited answer.
void exchange_note_answer(Exchange *exchange, int64_t now_ns);
// Ends those commands whose time has passed, and that get no answer of their own.
void exchange_follow_clock(Exchange *exchange, int64_t now_ns);
