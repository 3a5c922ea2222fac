// The online solver: a search that goes on improving its solution while the robot turns.
#pragma once

#include "controller/controller.h"
#include "controller/replanner.h"

// On the virtual clock the solver gets this many nodes for each millisecond, and they take that
// long.
enum { VIRTUAL_NODES_PER_MS = 10000 };

// The longest that online_solver_prepare may take, which is when it builds damaged cost tables
// again.
enum { PREPARING_SOLVER_MS = 120000 };

typedef struct {
    const Tables *tables;
    int ms; // before the first move. With 0 the first solution is taken, and not improved
    int threads;
    TableStore store; // in which to look for cost tables, unless its folder is NULL
} ThinkOptions;

// A search, from before the cube is known to its last turn.
typedef struct {
    Controller *controller;
    ThinkOptions thinking;
    RigScore score;
    Search *search;
    Replanner *replanner;
    Solution solution; // the one that the robot follows
    int sent; // how many of its turns have gone to the executor
} OnlineSolver;

// Learns the rig's costs, and reads their tables if they have been built. That takes time, so it
// comes before the clock starts. End the solver with online_solver_close.
void online_solver_prepare(OnlineSolver *solver, Controller *controller,
                           const ThinkOptions *thinking);
// Searches from the controller's state until the first move is due, and plans the solution. From
// then on the motors never wait for the search or the planner. Fails on a stop, or with no
// solution.
bool online_solver_begin(OnlineSolver *solver, const Cube *cube, Error *error);
// Commits just enough of the best plan to keep the driver's queue full.
bool online_solver_feed(OnlineSolver *solver, Error *error);
// Feeds the driver until the cube is solved, and waits for that. Fails on a stop or a fault.
bool online_solver_finish(OnlineSolver *solver, Error *error);
// Ends the search and frees its plan. The solver can then begin again.
void online_solver_release(OnlineSolver *solver);
// Releases the solver, and lets go of its cost tables.
void online_solver_close(OnlineSolver *solver);

// Gives the quickest solution that it finds from the controller's state, with nothing moving. The
// solver can then begin again.
bool online_solver_find(OnlineSolver *solver, const Cube *cube, Solution *solution, Error *error);
// Works as online_solver_find does, with a solver that it prepares and closes itself.
bool online_solver_solve_at_rest(Controller *controller, const ThinkOptions *thinking,
                                 const Cube *cube, Solution *solution, Error *error);
