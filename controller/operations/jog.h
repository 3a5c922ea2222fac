// Motion by hand. Each is called between station_begin and station_end.
#pragma once

#include "controller/robot/robot.h"

typedef struct {
    int joint;
    int32_t steps;
    bool is_absolute;
    int speed_percent;
    bool forced; // past the interlock
    bool held; // again and again, for as long as the supervisor is held
} Jog;

bool jog_joint(Station *station, const Jog *jog, Error *error);
bool jog_grip(Station *station, Error *error);
// The cube falls unless someone holds it.
bool jog_release(Station *station, Error *error);
// Asks before it lets go of the old cube, and before it grips the new one.
bool jog_load(Station *station, Error *error);

typedef struct {
    const Turn *turns;
    int count;
    int speed_percent;
    // If it is set, each group is announced through it and waits for an answer.
    void (*before_step)(void *context, const Group *group, size_t index, size_t count);
    void *context;
} JogMoves;

// The cube ends up lying exactly as the moves say, in the starting pose.
bool jog_moves(Station *station, const JogMoves *moves, Error *error);
