// One attempt: scan, solve, turn, and look again.
#pragma once

#include "controller/robot.h"
#include "solver/search.h"

// On the virtual clock the solver gets this many nodes for each millisecond, and they take that
// long.
enum { VIRTUAL_NODES_PER_MS = 3000 };

// Each is announced as it begins.
typedef enum { STEP_WAIT, STEP_SCAN, STEP_THINK, STEP_MOVE, STEP_CONFIRM } AttemptStep;

typedef struct {
    int64_t start_ns; // the start signal
    Scan scan;
    Solution solution;
    // From the start signal to the end of each step, in whole milliseconds; a step that never ran
    // ends with the one before it.
    int scanned_ms, thought_ms, moved_ms;
    size_t first_group, groups; // in the executor's log: the scan and the solution
    bool solved; // as the camera saw it
} Attempt;

typedef struct {
    const Tables *tables;
    int think_ms;
    int threads;
    void (*on_step)(void *context, AttemptStep step, const Attempt *attempt); // may be NULL
    void *context;
} AttemptOptions;

// Unless the cube ends up solved, it stops the driver and says why. `attempt` is filled either way.
bool attempt_run(Robot *robot, const AttemptOptions *options, Attempt *attempt, Error *error);
