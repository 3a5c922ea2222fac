// Points the solver at a rig's time instead of the number of moves, and keeps it at work while the
// robot turns.
#pragma once

#include "controller/controller.h"
#include "solver/search.h"

// On the virtual clock the solver gets this many nodes for each millisecond, and they take that
// long.
enum { VIRTUAL_NODES_PER_MS = 10000 };

typedef struct {
    const Planner *planner;
    RigState stances[SOLUTION_MAX + 1]; // after each number of committed turns
    MoveCosts costs;
} RigScore;

typedef struct {
    const Tables *tables;
    int ms; // before the first move. With 0 the first solution is taken, and not improved
    int threads;
} ThinkOptions;

// A solution's plan, from the turn that was next when it was found.
typedef struct {
    Solution solution;
    int first_turn;
    Plan plan;
    PlanSection legs[SOLUTION_MAX];
    int next_leg;
} CurrentPlan;

// A search, from before the cube is known to its last turn.
typedef struct {
    Controller *controller;
    ThinkOptions thinking;
    RigScore score;
    Search *search;
    Solution solution; // the best so far
    int sent; // how many of its turns have gone to the executor
    CurrentPlan current;
} OnlineSolver;

// Sets the costs and the score. `score` must outlive the search.
void rig_score_attach(RigScore *score, const Planner *planner, const RigState *stance,
                   SearchOptions *options);
// The time past which waiting gains less than it costs.
int rig_score_think_ms(const Planner *planner, int speed_percent);

// Takes some milliseconds, so it comes before the clock starts. End it with online_solver_release.
void online_solver_prepare(OnlineSolver *solver, Controller *controller, const ThinkOptions *thinking);
// Searches from the robot's stance until the first move is due. A stop ends it.
bool online_solver_begin(OnlineSolver *solver, const Cube *cube, Error *error);
// Commits just enough of the best solution to keep the driver's queue full.
bool online_solver_feed(OnlineSolver *solver, Error *error);
// Feeds until the cube is solved.
bool online_solver_finish(OnlineSolver *solver, Error *error);
// It can then begin again.
void online_solver_release(OnlineSolver *solver);

// The quickest solution that it finds from the robot's stance, with nothing moving.
bool online_solver_solve_at_rest(Controller *controller, const ThinkOptions *thinking, const Cube *cube, Solution *solution,
                 Error *error);
