// The planner's benchmark. It reads a move sequence from each line, and prints its plan's time and
// the time that planning took, both in milliseconds.
#include "common/base/clock.h"
#include "common/puzzle/text/notation.h"
#include "common/rig/rig.h"
#include "motion/plan/planner.h"

#include <stdio.h>

// The planner is built for every line, though a robot builds it only once.
static bool time_line(const Kinematics *kinematics, const char *line, Error *error)
{
    static Moves moves;
    if (!notation_parse(line, kinematics->size, LOWERCASE_UNSAID, &moves, error))
        return false;
    const int64_t start_ns = clock_real_ns();
    Planner *planner = planner_new(kinematics, error);
    if (!planner)
        return false;
    RigState state = {mechanism_start_pose(kinematics), 0};
    Plan plan = {0};
    const bool ok = planner_plan(planner, &state, moves.turns, moves.count, &plan, error);
    printf("%d %.3f\n", plan_ms(&plan), clock_to_ms(clock_real_ns() - start_ns));
    plan_release(&plan);
    planner_free(planner);
    return ok;
}

int main(void)
{
    char line[4096];
    Error error;
    Rig rig;
    bool ok = rig_load("quad", 0, &rig, &error);
    while (ok && fgets(line, sizeof line, stdin))
        ok = time_line(&rig.kinematics, line, &error);
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    return !ok;
}
