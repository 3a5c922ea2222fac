// Only the layers of R, U and F turn, which keeps the corner that a stance follows in its place.
#include "calibration/cameras/parade.h"

#include "controller/think.h"

enum { TURNS_MAX = 32, THINK_MS = 100 };
// One blurred picture would spoil what is learnt, and calibration is in no hurry.
enum { SPARE_MS = 100 };

bool parade_begin(Parade *parade, const Calibrator *calibrator, Error *error)
{
    *parade = (Parade){calibrator,
                       station_robot(calibrator->station, calibrator->speed_percent, error),
                       cube_solved(calibrator->fitted->rig.size),
                       {.state = 1},
                       error};
    return parade->robot != NULL;
}

static bool follow(Parade *parade, const Plan *plan)
{
    Executor *executor = parade->robot->executor;
    return supervisor_may_go_on(parade->calibrator->station->parts.supervisor, parade->error) &&
           executor_append(executor, plan, parade->error) &&
           executor_wait_all(executor, parade->error);
}

static bool make_turns(Parade *parade, const Turn *turns, int count)
{
    Plan plan = {0};
    const bool ok = planner_plan(&parade->robot->planner, &parade->robot->stance, turns, count,
                                 &plan, parade->error) &&
                    follow(parade, &plan);
    plan_release(&plan);
    cube_apply(&parade->cube, turns, count);
    return ok;
}

bool parade_shuffle(Parade *parade, int turns)
{
    Turn list[TURNS_MAX];
    int face = random_below(&parade->random, 3);
    for (int i = 0; i < turns; i++) {
        face = (face + 1 + random_below(&parade->random, 2)) % 3;
        list[i] = turn_make((Face)face, 1, 1 + random_below(&parade->random, parade->cube.size - 1),
                            1 + random_below(&parade->random, 3));
    }
    return make_turns(parade, list, turns);
}

bool parade_grip(Parade *parade, Grip grip)
{
    Stance *stance = &parade->robot->stance;
    Group group = grippers_regrip(parade->robot->parts.rig, &stance->pose, grip);
    group_apply(&group, &stance->pose);
    return follow(parade, &(Plan){&group, group.count > 0, 1});
}

bool parade_rock(Parade *parade)
{
    Group groups[2];
    for (int i = 0; i < 2; i++) {
        Pose *pose = &parade->robot->stance.pose;
        groups[i] = grippers_turn(parade->robot->parts.rig, pose, ARM_R, 2 * i - 1, 1 - 2 * i);
        group_apply(&groups[i], pose);
    }
    return follow(parade, &(Plan){groups, 2, 2});
}

bool parade_end(Parade *parade)
{
    Solution solution;
    calibrator_tell(parade->calibrator, "Solving the cube");
    return think_about(parade->robot, &(Thinking){parade->calibrator->tables, THINK_MS, 0},
                       &parade->cube, &solution, parade->error) &&
           make_turns(parade, solution.turns, solution.length) &&
           robot_regrip(parade->robot, parade->error);
}

Cube parade_cube(const Parade *parade)
{
    Cube cube = parade->cube;
    cube_rotate(&cube, parade->robot->stance.orientation);
    return cube;
}

int64_t parade_still_ns(const Parade *parade, int camera)
{
    return clock_now_ns(parade->robot->parts.clock) +
           (parade->robot->parts.rig->cameras[camera].settle_ms + SPARE_MS) * NS_PER_MS;
}
