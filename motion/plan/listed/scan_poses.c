// Writes a sketch's commands into a scan plan.
#include "motion/plan/listed/scan_poses.h"

#include "motion/mechanisms/commands.h"

_Static_assert((int)SKETCH_POSES_MAX <= (int)SCAN_STOPS_MAX, "every pose can be a stop");

bool scan_poses_plan(const Kinematics *kinematics, const RigState *start, ScanPlan *scan_plan,
                     Error *error)
{
    const SketchCommands *sketch = &kinematics->sketch;
    ScanStop *next = &scan_plan->end; // collects the commands that lead to the next picture
    next->state = *start;
    for (int i = 0; i < sketch->pose_count; i++) {
        if (!commands_add_routine(kinematics, sketch->poses[i].routine, &next->state,
                                  &next->approach, error))
            return false;
        if (!sketch->poses[i].takes_picture)
            continue;
        scan_plan->stops[scan_plan->count] = *next;
        scan_plan->stops[scan_plan->count++].state.pose.listed_pose = i + 1;
        next->approach = (Plan){0};
    }
    return true;
}

bool scan_poses_enclose(const Kinematics *kinematics, const RigState *start, ScanPlan *scan_plan,
                        Error *error)
{
    const SketchRoutine *routines = kinematics->sketch.routines;
    if (!commands_add_routine(kinematics, routines[ROUTINE_AFTER_SCAN], &scan_plan->end.state,
                              &scan_plan->end.approach, error))
        return false;
    if (!scan_plan->count || !routines[ROUTINE_BEFORE_SCAN].count)
        return true;
    Plan *first = &scan_plan->stops[0].approach;
    Plan rest = *first;
    *first = (Plan){0};
    RigState state = *start;
    bool ok = commands_add_routine(kinematics, routines[ROUTINE_BEFORE_SCAN], &state, first, error);
    for (size_t i = 0; ok && i < rest.count; i++)
        ok = plan_add(first, &rest.groups[i], error);
    plan_release(&rest);
    return ok;
}
