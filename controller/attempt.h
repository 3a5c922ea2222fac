// One attempt: scan, solve, turn, and look again.
#pragma once

#include "controller/captured_frames.h"
#include "controller/online_solver.h"

// Each is announced as it begins.
typedef enum { STEP_SCAN, STEP_THINK, STEP_MOVE, STEP_CONFIRM, STEP_RECOVER } AttemptStep;

typedef struct {
    bool started;
    int64_t start_ns; // the start signal
    Scan scan; // the first that was sure
    int64_t read_ns; // from the last frame to that scan, on the real clock
    Solution solution; // of that cube
    int recoveries; // looks after an unsure one, and solutions after the first
    // Whole milliseconds, which add up to the time from the start signal to the end of the last
    // turn.
    int scan_ms, think_ms, move_ms;
    size_t first_group, groups; // in the executor's log, over that time
    bool solved; // as the camera saw it
} Attempt;

typedef struct {
    ThinkOptions thinking;
    int recoveries; // at most
    CapturedFrames *album; // may be NULL
    // Called when all is prepared, and gives the time of the start signal. Both may be NULL.
    bool (*await_start)(void *context, int64_t *start_ns, Error *error);
    void (*on_step)(void *context, AttemptStep step, const Attempt *attempt);
    // These may be NULL too. The first is called after each look that has come to a guess. The
    // second gets the first guess, sure or not, and what it leaves is taken for the truth.
    void (*on_look)(void *context, const Controller *controller, const Scan *scan, bool is_sure);
    bool (*review)(void *context, Scan *scan, Error *error);
    void *context;
} AttemptOptions;

// Once it has started it either solves the cube, or stops the driver and says why. `attempt` is
// filled either way.
bool attempt_run(Controller *controller, const AttemptOptions *options, Attempt *attempt, Error *error);
int attempt_total_ms(const Attempt *attempt);
