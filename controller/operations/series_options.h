// What a series of attempts is to do, and who hears of it.
#pragma once

#include "common/base/maths/random.h"
#include "controller/attempt.h"
#include "controller/history/history.h"
#include "controller/robot/robot.h"
#include "solver/scramble.h"

typedef enum { START_AT_ONCE, START_ON_BUTTON_IF_ANY, START_ON_ANSWER } StartRule;

enum { SERIES_ENDLESS = INT_MAX };

// How the robot learns its cube. With any but the first, the attempt is unconfirmed.
typedef enum {
    CUBE_SCANNED, // by its fixed cameras
    CUBE_GIVEN, // as a state, a scramble or photos
    CUBE_SHOWN, // to its camera, by hand
    CUBE_SELF_SCRAMBLED, // it scrambles a solved cube, and remembers the moves
} CubeSource;

// Hears how a series goes. It only borrows what it is given.
typedef struct {
    void (*on_scramble)(void *context, const Scramble *scramble);
    // With CUBE_SHOWN: is called before each face is asked for, and then with FACE_COUNT.
    void (*on_face)(void *context, Face face);
    // Without a scan in the robot: gets the cube that the robot will take itself to hold. If a
    // person loads that cube, this comes first.
    void (*on_known)(void *context, const Scan *scan, CubeSource source);
    void (*on_armed)(void *context, int64_t id); // 0 with no history
    void (*on_countdown)(void *context, int seconds);
    void (*on_step)(void *context, AttemptStep step, const Attempt *attempt);
    // `reason` is NULL if the cube was solved. The record is NULL with no history.
    void (*on_end)(void *context, const Controller *controller, const Attempt *attempt,
                   const char *reason, json_t *record);
    // Is called after each look that has come to a guess. It may be NULL.
    void (*on_look)(void *context, const Controller *controller, const Scan *scan, bool is_sure);
    void *context;
} SeriesListener;

typedef struct {
    int count; // or SERIES_ENDLESS
    int pause_s; // at rest, between two attempts
    int max_dnfs; // in a row, at which it gives up; with 0 the robot does not recover from a DNF
    CubeSource source;
    Scan given; // with CUBE_GIVEN
    const Cube *target; // if not NULL, the cube to end at; never with a history
    bool loads; // a person puts a cube in before each attempt
    bool reviews; // a person checks and corrects the first scan; never with a history
    Random *scrambler; // if set, the robot scrambles the cube before each attempt
    const Scramble *scramble; // if set, the moves that a person says make the cube
    bool applies_scramble; // the robot makes those moves before each attempt
    Kinematics *narrowed; // if set, the robot's own, which has a share of its tolerances meanwhile
    int tolerance_percent; // that share
    StartRule start;
    int countdown_s, speed_percent;
    ThinkOptions thinking;
    History *history; // if set, each attempt is recorded and record rules apply
    json_t *calibration; // for the record; may be NULL
    json_t *marks; // more fields for history_arm; may be NULL
    SeriesListener listener;
} Series;

// Returns whether the series' attempts are unconfirmed: no camera sees the cube in the robot.
static inline bool series_is_unconfirmed(const Series *series)
{
    return series->source != CUBE_SCANNED;
}
