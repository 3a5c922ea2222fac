// Works out an attempt's phase, splits and scan from its events.
#include "app/service/snapshot/attempt_progress.h"

#include "app/core/request.h"
#include "app/service/snapshot/fields.h"
#include "common/base/clock.h"
#include "common/base/memory.h"

#include <string.h>

static const char *const SCAN_FIELDS[] = {"state", "doubtful", "confidence", NULL};
static const char *const RESULT_FIELDS[] = {
    "id",          "kind",     "solved",           "confirmed", "reason",     "ms",
    "length",      "solution", "simulated",        "corrected", "recoveries", "counts",
    "unscrambled", "target",   "rests_on_upright", NULL};

static void forget_attempt(AttemptProgress *progress)
{
    fields_keep(&progress->attempt, NULL);
    fields_keep(&progress->result, NULL);
    progress->split = NULL;
}

void attempt_progress_release(AttemptProgress *progress)
{
    forget_attempt(progress);
    fields_keep(&progress->puzzle, NULL);
}

static bool is_in_phase(const AttemptProgress *progress, const char *phase)
{
    return request_chose(progress->attempt, "phase", phase);
}

// An attempt that has ended is followed by a new one.
static void enter_phase(AttemptProgress *progress, const char *phase)
{
    if (!progress->attempt || is_in_phase(progress, "ended"))
        fields_keep(&progress->attempt,
                    json_pack("{sI s{} si}", "serial", (json_int_t)(clock_real_ns() / 1000), "ms",
                              "at_ms", 0));
    json_object_set_new(progress->attempt, "phase", json_string(phase));
}

static json_int_t step_age_ms(const AttemptProgress *progress)
{
    return progress->split ? (clock_real_ns() - progress->step_began_ns) / NS_PER_MS : 0;
}

static void on_scramble(AttemptProgress *progress, const json_t *event)
{
    enter_phase(progress, "scramble");
    json_object_set(progress->attempt, "scramble", json_object_get(event, "scramble"));
}

static void on_cube(AttemptProgress *progress, const json_t *event)
{
    enter_phase(progress, "prepare");
    json_object_set_new(progress->attempt, "cube",
                        fields_pick(event, (const char *[]){"state", "message", NULL}));
}

static void on_armed(AttemptProgress *progress, const json_t *event)
{
    (void)event;
    enter_phase(progress, "armed");
    fields_keep(&progress->result, NULL);
}

static void on_countdown(AttemptProgress *progress, const json_t *event)
{
    enter_phase(progress, "countdown");
    json_object_set(progress->attempt, "seconds", json_object_get(event, "seconds"));
}

// Returns the split that a step's time counts for, or NULL if the clock has stopped.
static const char *split_of(const char *step)
{
    static const char *const SPLITS[] = {"scan", "think", "move"};
    for (size_t i = 0; i < COUNT_OF(SPLITS); i++)
        if (strcmp(step, SPLITS[i]) == 0)
            return SPLITS[i];
    return strcmp(step, "recover") == 0 ? "scan" : NULL;
}

static void on_step(AttemptProgress *progress, const json_t *event)
{
    const char *step = request_text(event, "step");
    const json_int_t at_ms = request_integer(event, "at_ms", 0);
    enter_phase(progress, step);
    if (progress->split && strcmp(step, "recover") == 0)
        return; // another look within one scan, whose time runs on
    json_t *splits = json_object_get(progress->attempt, "ms");
    if (progress->split)
        json_object_set_new(splits, progress->split,
                            json_integer(request_integer(splits, progress->split, 0) + at_ms -
                                         progress->split_began_ms));
    progress->split = split_of(step);
    progress->split_began_ms = at_ms;
    progress->step_began_ns = clock_real_ns();
    json_object_set_new(progress->attempt, "at_ms", json_integer(at_ms));
    json_object_set(progress->attempt, "solution", json_object_get(event, "solution"));
}

// A look after the turning shows the cube as it is by then, which matters only if it is unsure.
static void on_scan(AttemptProgress *progress, const json_t *event)
{
    const bool has_turned = json_object_get(json_object_get(progress->attempt, "ms"), "move");
    if (!has_turned || !request_flag(event, "sure"))
        json_object_set_new(progress->attempt, "cube", fields_pick(event, SCAN_FIELDS));
}

// The clock stands still while a person checks the scan.
static void on_prompt(AttemptProgress *progress, const json_t *event)
{
    if (!request_chose(event, "prompt", "cube") || is_in_phase(progress, "review"))
        return;
    enter_phase(progress, "review");
    json_object_set_new(progress->attempt, "cube", fields_pick(event, SCAN_FIELDS));
    json_object_set_new(progress->attempt, "at_ms", json_integer(step_age_ms(progress)));
}

static void on_result(AttemptProgress *progress, const json_t *event)
{
    const json_t *result = json_object_get(event, "result");
    if (!json_object_get(result, "ms") || !json_is_boolean(json_object_get(result, "solved")))
        return; // it is no attempt's
    enter_phase(progress, "ended");
    fields_keep(&progress->result, fields_pick(result, RESULT_FIELDS));
    progress->split = NULL;
}

// What ends with no result was a scramble alone, or an attempt that never started.
static void on_end(AttemptProgress *progress, const json_t *event)
{
    on_result(progress, event);
    if (!is_in_phase(progress, "ended"))
        fields_keep(&progress->attempt, NULL);
    progress->split = NULL;
}

static void on_status(AttemptProgress *progress, const json_t *event)
{
    json_t *puzzle = json_object_get(event, "puzzle");
    if (progress->puzzle && !json_equal(puzzle, progress->puzzle))
        forget_attempt(progress);
    fields_keep(&progress->puzzle, json_incref(puzzle));
}

void attempt_progress_take(AttemptProgress *progress, const json_t *event)
{
    static const struct {
        const char *event;
        void (*handle)(AttemptProgress *progress, const json_t *event);
    } HANDLERS[] = {{"scramble", on_scramble},   {"cube", on_cube},     {"armed", on_armed},
                    {"countdown", on_countdown}, {"step", on_step},     {"scan", on_scan},
                    {"prompt", on_prompt},       {"result", on_result}, {"end", on_end},
                    {"status", on_status}};
    for (size_t i = 0; i < COUNT_OF(HANDLERS); i++)
        if (request_chose(event, "event", HANDLERS[i].event))
            HANDLERS[i].handle(progress, event);
}

json_t *attempt_progress_json(const AttemptProgress *progress)
{
    return json_pack("{sO? sO? sI}", "attempt", progress->attempt, "result", progress->result,
                     "step_age_ms", step_age_ms(progress));
}
