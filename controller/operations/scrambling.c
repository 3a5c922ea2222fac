// Finds a scramble that is quick on this rig, announces it, and makes it.
#include "controller/operations/scrambling.h"

#include "controller/operations/jog.h"

typedef struct {
    Controller *controller;
    const ThinkOptions *thinking;
} RigSolver;

static bool solve_for_rig(void *context, const Cube *cube, Solution *solution, Error *error)
{
    const RigSolver *solver = context;
    return online_solver_solve_at_rest(solver->controller, solver->thinking, cube, solution, error);
}

static bool find_moves(RobotMotion *motion, const Series *series, const Cube *cube,
                       Scramble *scramble, Error *error)
{
    Controller *controller = motion_new_controller(motion, series->speed_percent, error);
    if (!controller)
        return false;
    // Without a rotation at its start, a scramble does the same on rigs that cannot rotate a cube.
    const bool may_rotate = !series_is_unconfirmed(series) &&
                            !kinematics_has_sketch(&controller->parts.rig->kinematics);
    motion_extend_watchdog(motion, PREPARING_SOLVER_MS);
    return scramble_find(cube, may_rotate, solve_for_rig,
                         &(RigSolver){controller, &series->thinking}, scramble, error);
}

bool scrambling_in_motion(RobotMotion *motion, const Series *series, const Cube *cube,
                          Scramble *scramble, Error *error)
{
    if (cube && !find_moves(motion, series, cube, scramble, error))
        return false;
    series->listener.on_scramble(series->listener.context, scramble);
    const JogMoves moves = {
        .turns = scramble->turns, .count = scramble->count, .speed_percent = series->speed_percent};
    return jog_moves_in_motion(motion, &moves, error);
}

typedef struct {
    const Series *series;
    const Cube *cube;
    Scramble *scramble;
} ScrambleTask;

static bool run_task(RobotMotion *motion, void *context, Error *error)
{
    const ScrambleTask *task = context;
    return scrambling_in_motion(motion, task->series, task->cube, task->scramble, error);
}

bool scrambling_run(Robot *robot, const Series *series, const Cube *cube, Scramble *scramble,
                    Error *error)
{
    return robot_run_motion(robot, (MotionKind){.needs_cube = true}, run_task,
                            &(ScrambleTask){series, cube, scramble}, error);
}
