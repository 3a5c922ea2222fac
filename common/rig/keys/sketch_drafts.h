// The structs that the sections of a sketch are read into: [sketch], [move_ms], [spelling] and
// [pose N]. Their texts are as they were written, with their escapes.
#pragma once

#include "common/rig/settings.h"
#include "common/rig/sketch/protocol.h"

typedef struct {
    char text[RIG_TEXT_MAX];
    int line;
} TextDraft;

typedef struct {
    TextDraft send;
    int ms;
} RoutineDraft;

// [pose N].
typedef struct {
    RoutineDraft routine;
    TextDraft rotation, hides;
    int picture;
    int line; // of its first key; 0 if the file has no such section
} PoseDraft;

// One line of [move_ms] or of [spelling].
typedef struct {
    char move[SKETCH_NAME_MAX];
    int line;
    int ms; // 0 for a move that the sketch lacks
    SketchText spelling;
} MoveDraft;

typedef struct {
    int count;
    MoveDraft at[SKETCH_COMMANDS_MAX];
} MovesDraft;

typedef struct {
    TextDraft port, ready, stop, word, ignore;
    TextDraft before_moves, separator, after_moves, line_end;
    TextDraft endings[4]; // of a move's name, by its quarters
    int baud, resets, reset_ms, timeout_ms;
    int sends_all, most_moves, answer, answers_each_move, answers_in_lines;
    RoutineDraft routines[ROUTINE_COUNT];
    PoseDraft poses[SKETCH_POSES_MAX];
    MovesDraft times, spellings;
    int line; // of the first key in any of these sections
    int joints_line; // of the first key in a section about joints, which a sketch must not have
} SketchDraft;
