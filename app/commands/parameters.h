// The parameters that several commands share. app/core/request.h reads their values.
#pragma once

#include "app/commands/command.h"

// Of puzzles and searches.
extern const Parameter PARAMETER_STATE, PARAMETER_SCRAMBLE, PARAMETER_ORDER, PARAMETER_LOWERCASE,
    PARAMETER_PUZZLE, PARAMETER_TIME, PARAMETER_THREADS;
// Of the robot.
extern const Parameter PARAMETER_RIG, PARAMETER_TWIN, PARAMETER_FLAWS, PARAMETER_SEED,
    PARAMETER_CLOCK, PARAMETER_SPEED;
