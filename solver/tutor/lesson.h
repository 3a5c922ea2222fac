// A lesson: the steps by which a person's method solves one Domino.
#pragma once

#include "common/puzzle/domino/domino.h"

typedef enum { TUTOR_CORNERS_FIRST, TUTOR_LAYERS, TUTOR_METHOD_COUNT } TutorMethod;

enum { LESSON_PHASES_MAX = 6, LESSON_STEPS_MAX = 48, STEP_TURNS_MAX = 32 };

// One sequence of turns, with its setup moves first.
typedef struct {
    int phase;
    const char *purpose;
    int setup; // how many of the turns only bring the pieces to where the sequence works
    int count;
    Turn turns[STEP_TURNS_MAX];
} LessonStep;

typedef struct {
    const char *name; // of the method
    int phase_count, step_count;
    const char *goals[LESSON_PHASES_MAX];
    Domino after[LESSON_PHASES_MAX]; // the position after each phase
    LessonStep steps[LESSON_STEPS_MAX];
} Lesson;
