// Sends a sketch's routines through a timeline, as all motion is.
#include "controller/robot/homing/sketch_routines.h"

#include "motion/timeline/messages.h"
#include "motion/timeline/timeline.h"

bool sketch_routines_send(const Rig *rig, Driver *driver, RoutineKind kind, Error *error)
{
    const SketchCommands *sketch = &rig->kinematics.sketch;
    const SketchRoutine routine = sketch->routines[kind];
    if (!routine.count)
        return true;
    int32_t steps[JOINT_COUNT];
    driver->get_positions(driver, steps); // a routine turns no joint, so any count will do
    Timeline timeline;
    timeline_init(&timeline, rig, driver, steps);
    for (int command = routine.first; command < routine.first + routine.count; command++) {
        const BatchList list =
            messages_compile(rig, command, steps[sketch_command_joint(sketch, command)],
                             sketch->at[command].ms * NS_PER_MS);
        if (!timeline_send(&timeline, &list, 0, error))
            return false;
        if (!timeline_wait_all(&timeline, error))
            return false;
    }
    return true;
}

bool sketch_routines_home(const Rig *rig, Driver *driver, bool empty, Error *error)
{
    if (empty && rig->kinematics.sketch.routines[ROUTINE_HOME_EMPTY].count)
        return sketch_routines_send(rig, driver, ROUTINE_HOME_EMPTY, error);
    if (!sketch_routines_send(rig, driver, ROUTINE_HOME, error))
        return false;
    return sketch_routines_send(rig, driver, empty ? ROUTINE_RELEASE : ROUTINE_GRIP, error);
}
