// Points the solver at a rig's time instead of the number of moves.
#pragma once

#include "controller/robot.h"
#include "solver/search.h"

// On the virtual clock the solver gets this many nodes for each millisecond, and they take that
// long.
enum { VIRTUAL_NODES_PER_MS = 3000 };

typedef struct {
    const Planner *planner;
    Stance stance; // where the solution will start
} RigScore;

typedef struct {
    const Tables *tables;
    int ms;
    int threads;
} Thinking;

// Sets the costs and the score. `score` must outlive the search.
void think_for_rig(RigScore *score, SearchOptions *options);
// The quickest solution that it finds from the robot's stance. A stop ends it.
bool think_about(const Robot *robot, const Thinking *thinking, const Cube *cube, Solution *solution,
                 Error *error);
