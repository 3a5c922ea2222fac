// The text that a builder's own sketch expects, and the text that it answers with.
// docs/reference/sketch.md has the keys. Every text here has had its escapes replaced.
#pragma once

#include "common/rig/sketch/commands.h"

enum {
    SKETCH_TEXT_MAX = 40, // with the zero at its end
    SKETCH_PATTERNS_MAX = 12,
    SKETCH_MESSAGE_BYTES_MAX = 4000, // a serial port's buffer takes this much at once
};

// The start of a `port` that names a Unix socket.
#define SKETCH_SOCKET_PREFIX "unix:"

typedef struct {
    char text[SKETCH_TEXT_MAX];
} SketchText;

// The choices of the key `answer`.
typedef enum { SKETCH_ANSWERS_WORD, SKETCH_ANSWERS_ECHO, SKETCH_ANSWERS_NOTHING } SketchAnswer;

typedef struct {
    int baud;
    int reset_ms; // how long it is deaf after its port is opened; with `ready`, at most
    SketchText ready; // what it prints when it has started; may be empty
    SketchText texts[SKETCH_COMMANDS_MAX + 1]; // by command; one that is empty is not sent
    SketchText before_moves, separator, after_moves, line_end;
    SketchText stop; // may be empty
    SketchAnswer answer;
    SketchText word;
    bool answers_each_move; // of a message that has several
    bool answers_in_lines;
    int timeout_ms; // beyond twice the time of what is to be answered
    int pattern_count;
    SketchText ignored[SKETCH_PATTERNS_MAX]; // patterns for fnmatch
} SketchProtocol;
