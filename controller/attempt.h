// One attempt: scan, solve, turn, and look again.
#pragma once

#include "controller/captured_frames.h"
#include "controller/online_solver.h"

// The steps of an attempt, each of which is announced as it begins.
typedef enum { STEP_SCAN, STEP_THINK, STEP_MOVE, STEP_CONFIRM, STEP_RECOVER } AttemptStep;

enum { SENT_MOVES_MAX = 2000 };

// The commands of a sketch that move the cube, by their numbers.
typedef struct {
    int count;
    uint8_t commands[SENT_MOVES_MAX];
} SentMoves;

typedef struct {
    int64_t start_ns; // the start signal
    int64_t read_ns; // from the last frame to `scan`, on the real clock
    int64_t review_start_ns, review_ns; // a person's check of the scan, which is not timed
    size_t first_group, groups; // in the executor's log, from the start signal to the last turn
    Scan scan; // the first that was sure
    Solution solution; // of that cube
    // On a rig with a sketch, this takes the solution's place: from the start signal on, and as far
    // as the sketch has answered. At STEP_MOVE it has the whole of the first plan.
    SentMoves sent;
    int recoveries; // looks after an unsure one, and solutions after the first
    // Whole milliseconds, which add up to the time from the start signal to the end of the last
    // turn.
    int scan_ms, think_ms, move_ms;
    bool started;
    bool solved; // as the camera saw it; if it is unconfirmed, the last move was made
    bool is_unconfirmed; // its cube was given, and no camera looked at the result
    bool rests_on_upright; // it is solved only if its hidden centres lie as in calibration
    bool is_scan_proved; // the camera saw that the first solution did what it should
    bool was_corrected; // a person changed the first scan
    bool is_at_rest; // it failed, but the driver was not stopped and knows its positions
} Attempt;

typedef struct {
    ThinkOptions thinking;
    int recoveries; // at most
    CapturedFrames *frames; // may be NULL
    const Scan *given; // if not NULL, the cube that the robot holds; no camera is then used
    const Cube *scrambled; // if not NULL, the cube that a known scramble has made
    const Cube *target; // if not NULL, the cube to end at in place of a solved one
    // Each of the four functions may be NULL.
    // Is called when all is prepared. Waits for the start signal, and gives its time.
    bool (*await_start)(void *context, int64_t *start_ns, Error *error);
    void (*on_step)(void *context, AttemptStep step, const Attempt *attempt);
    // Is called after each look that has come to a guess.
    void (*on_look)(void *context, const Controller *controller, const Scan *scan, bool is_sure);
    // Gets the first guess, sure or not. What it leaves in `scan` is taken for the truth.
    bool (*review)(void *context, Scan *scan, Error *error);
    void *context;
    bool caller_recovers; // after a failure that leaves the driver sound, it is not stopped
} AttemptOptions;

// Makes an attempt, and returns whether the cube was solved. One that fails after its start signal
// stops the driver, unless it ends in its review or sets `is_at_rest`. `attempt` is filled either
// way.
bool attempt_run(Controller *controller, const AttemptOptions *options, Attempt *attempt,
                 Error *error);
// Returns the attempt's time at a moment on the shared clock. It stands still during a review.
int attempt_ms_at(const Attempt *attempt, int64_t ns);
// Returns the attempt's time so far: the sum of its splits.
int attempt_total_ms(const Attempt *attempt);
