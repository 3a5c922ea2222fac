// The keys of [sketch] and of [pose N]. tables.c says how to add one; their rows in the manual are
// in docs/reference/sketch.md.
#include "common/rig/keys/sketch_tables.h"

#include "common/rig/keys/sketch_drafts.h"

#define FIELD(type, field) .offset = offsetof(type, field), .size = sizeof((type *)0)->field
// NOLINTBEGIN(bugprone-macro-parentheses): a member's name cannot be in parentheses
#define TEXT_IN(draft, field)                                                                      \
    FIELD(draft, field.text), .type = KEY_TEXT, .line_offset = offsetof(draft, field.line)
// NOLINTEND(bugprone-macro-parentheses)
#define NUMBER_IN(draft, field, low, high, usual)                                                  \
    FIELD(draft, field), .type = KEY_NUMBER, .least = (low), .most = (high), .fallback = (usual)
#define CHOICE_IN(draft, field, words, usual)                                                      \
    FIELD(draft, field), .type = KEY_CHOICE, .choices = (words), .fallback = (usual)
#define TEXT(field) TEXT_IN(SketchDraft, field)
#define NUMBER(field, low, high, usual) NUMBER_IN(SketchDraft, field, low, high, usual)
#define CHOICE(field, words, usual) CHOICE_IN(SketchDraft, field, words, usual)
#define ROUTINE_MS(kind, usual) NUMBER(routines[kind].ms, 1, SKETCH_MS_MAX, usual)

enum { USUAL_MS = 1000, USUAL_HOME_MS = 10000 };

static const Key SKETCH_KEYS[] = {
    {"port", TEXT(port)},
    {"baud", NUMBER(baud, 300, 4000000, 9600)},
    {"reset", CHOICE(resets, "no|yes", UNSET)},
    {"reset_ms", NUMBER(reset_ms, 0, SKETCH_RESET_MS_MAX, UNSET)},
    {"ready", TEXT(ready)},

    {"send", CHOICE(sends_all, "move|all", false)},
    {"most_moves", NUMBER(most_moves, 1, SKETCH_MESSAGE_MOVES_MAX, UNSET)},
    {"before_moves", TEXT(before_moves)},
    {"separator", TEXT(separator)},
    {"after_moves", TEXT(after_moves)},
    {"line_end", TEXT(line_end)},
    {"clockwise", TEXT(endings[1])},
    {"half", TEXT(endings[2])},
    {"prime", TEXT(endings[3])},

    {"answer", CHOICE(answer, "word|echo|none", SKETCH_ANSWERS_WORD)},
    {"word", TEXT(word)},
    {"answer_each", CHOICE(answers_each_move, "message|move", false)},
    {"answer_is_line", CHOICE(answers_in_lines, "no|yes", true)},
    {"timeout_ms", NUMBER(timeout_ms, 0, SKETCH_MS_MAX, 3000)},
    {"ignore", TEXT(ignore)},

    {"stop", TEXT(stop)},
    {"setup", TEXT(routines[ROUTINE_SETUP].send)},
    {"setup_ms", ROUTINE_MS(ROUTINE_SETUP, USUAL_MS)},
    {"home", TEXT(routines[ROUTINE_HOME].send)},
    {"home_ms", ROUTINE_MS(ROUTINE_HOME, USUAL_HOME_MS)},
    {"home_empty", TEXT(routines[ROUTINE_HOME_EMPTY].send)},
    {"home_empty_ms", ROUTINE_MS(ROUTINE_HOME_EMPTY, USUAL_HOME_MS)},
    {"grip", TEXT(routines[ROUTINE_GRIP].send)},
    {"grip_ms", ROUTINE_MS(ROUTINE_GRIP, USUAL_MS)},
    {"release", TEXT(routines[ROUTINE_RELEASE].send)},
    {"release_ms", ROUTINE_MS(ROUTINE_RELEASE, USUAL_MS)},
    {"before_scan", TEXT(routines[ROUTINE_BEFORE_SCAN].send)},
    {"before_scan_ms", ROUTINE_MS(ROUTINE_BEFORE_SCAN, USUAL_MS)},
    {"after_scan", TEXT(routines[ROUTINE_AFTER_SCAN].send)},
    {"after_scan_ms", ROUTINE_MS(ROUTINE_AFTER_SCAN, USUAL_MS)},
    {0},
};

static const Key POSE_KEYS[] = {
    {"send", TEXT_IN(PoseDraft, routine.send)},
    {"send_ms", NUMBER_IN(PoseDraft, routine.ms, 1, SKETCH_MS_MAX, USUAL_MS)},
    {"rotation", TEXT_IN(PoseDraft, rotation)},
    {"picture", CHOICE_IN(PoseDraft, picture, "no|yes", true)},
    {"hides", TEXT_IN(PoseDraft, hides)},
    {0},
};

const Section SKETCH_SECTION = {"sketch", .keys = SKETCH_KEYS};
const Section POSE_SECTION = {"pose", .keys = POSE_KEYS};
