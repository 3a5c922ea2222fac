// The snapshot's part about attempts: how far the present one has come, and the last result.
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

// It starts as zeros. End it with attempt_progress_release.
typedef struct {
    json_t *attempt; // NULL if there has been none on this puzzle
    json_t *result; // NULL from the arming of an attempt to its end
    json_t *puzzle; // that the robot is set up for
    const char *split; // the one that is being timed, or NULL
    json_int_t split_began_ms; // in the attempt's time
    int64_t step_began_ns; // on the real clock
} AttemptProgress;

// Frees what it holds.
void attempt_progress_release(AttemptProgress *progress);
// Takes in any event, which it only borrows.
void attempt_progress_take(AttemptProgress *progress, const json_t *event);
// Returns a new reference to `attempt`, `result` and `step_age_ms`.
json_t *attempt_progress_json(const AttemptProgress *progress);
