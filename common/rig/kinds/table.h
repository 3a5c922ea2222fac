// The table of the kinds of mechanism. docs/development.md says how to add one.
#pragma once

// Each row has the kind's word in a rig file, and the ending of the names that its files define.
// The first row is the default. Kinematics.mechanism is the index of a row.
#define MECHANISM_TABLE(ROW)                                                                       \
    ROW("grippers", GRIPPERS)                                                                      \
    ROW("claws", CLAWS)                                                                            \
    ROW("turntable", TURNTABLE)                                                                    \
    ROW("direct", DIRECT)                                                                          \
    ROW("sketch", SKETCH)

#define MECHANISM_WORD(word, NAME) "|" word
// The kinds' words, with | between them.
#define MECHANISM_WORDS (&MECHANISM_TABLE(MECHANISM_WORD)[1])
