// Reads a move sequence from each line, and prints its plan's time and the time to plan it, in ms.
#include "common/base/clock.h"
#include "common/puzzle/text/notation.h"
#include "common/rig/rig.h"
#include "motion/plan/planner.h"

#include <stdio.h>

int main(void)
{
    static Moves moves;
    char line[4096];
    Error error;
    Rig rig;
    bool ok = rig_load("quad", 0, &rig, &error);
    while (ok && fgets(line, sizeof line, stdin)) {
        Plan plan = {0};
        ok = notation_parse(line, rig.kinematics.size, LOWERCASE_UNSAID, &moves, &error);
        const int64_t start_ns = clock_real_ns();
        Planner *planner = ok ? planner_new(&rig.kinematics, &error)
                              : NULL; // counted every time, though a robot does it once
        ok = planner && planner_plan(planner, &(RigState){mechanism_start_pose(&rig.kinematics), 0},
                                     moves.turns, moves.count, &plan, &error);
        printf("%d %.3f\n", plan_ms(&plan), clock_to_ms(clock_real_ns() - start_ns));
        plan_release(&plan);
        planner_free(planner);
    }
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    return !ok;
}
