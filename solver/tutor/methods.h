// The tutor's methods, as data. Each phase has a measure of progress, and sequences that raise it.
#pragma once

#include "solver/tutor/lesson.h"

// The setup moves that may come before a sequence, as bits: turning the whole puzzle, or a layer.
enum { SETUP_HOLD = 1, SETUP_TOP = 2, SETUP_BOTTOM = 4 };

typedef struct {
    const char *purpose;
    const char *moves;
    unsigned only_at; // the values of progress at which it is used, as bits; 0 for any
} TutorSequence;

typedef struct {
    const char *goal;
    int (*progress)(const Domino *upright);
    int complete; // the progress at which the goal is reached
    unsigned setups;
    const TutorSequence *sequences; // ends with one that has no purpose
    bool turns_over; // the phase begins by turning the puzzle over, unless it has nothing to do
} TutorPhase;

typedef struct {
    const char *name;
    Face lines_up_with; // the layer that is turned to meet the other
    int phase_count; // the last phase is only for pictures
    TutorPhase phases[LESSON_PHASES_MAX];
} TutorMethodSpec;

extern const TutorMethodSpec TUTOR_METHODS[TUTOR_METHOD_COUNT];

// Returns by how many clockwise quarters a layer is turned, or -1 if its corners are out of order.
int tutor_layer_turn(const Domino *upright, int layer);
