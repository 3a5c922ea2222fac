// Attempts on a station, from loading the cube to the result: one, or many in a row.
#pragma once

#include "common/base/maths/random.h"
#include "controller/attempt.h"
#include "controller/history/history.h"
#include "controller/robot/robot.h"
#include "solver/scramble.h"

typedef enum { START_AT_ONCE, START_ON_BUTTON_IF_ANY, START_ON_ANSWER } StartRule;

typedef struct {
    void (*on_scramble)(void *context, const Scramble *scramble);
    void (*on_armed)(void *context, int64_t id); // 0 with no history
    void (*on_countdown)(void *context, int seconds);
    void (*on_step)(void *context, AttemptStep step, const Attempt *attempt);
    // `reason` is NULL if it was solved. The record is borrowed, and NULL with no history.
    void (*on_end)(void *context, const Controller *robot, const Attempt *attempt, const char *reason,
                   json_t *record);
    // As in AttemptOptions; both may be NULL.
    void (*on_look)(void *context, const Controller *robot, const Scan *scan, bool is_sure);
    bool (*review)(void *context, Scan *scan, Error *error);
    void *context;
} SeriesListener;

typedef struct {
    int count;
    bool loads; // a person puts a cube in before each
    Random *scrambler; // if set, the robot scrambles the cube before each
    StartRule start;
    int countdown_s, speed_percent;
    ThinkOptions thinking;
    History *history; // if set, each is recorded and record rules apply
    json_t *calibration; // for the record; may be NULL
    SeriesListener listener;
} Series;

// Ends at the first attempt that fails.
bool series_run(Station *station, const Series *series, Error *error);
// Has the robot make the moves that lead from a solved cube to this one.
bool series_scramble(Station *station, const Series *series, const Cube *cube, Scramble *scramble,
                     Error *error);
