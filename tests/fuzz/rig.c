// Fuzzer of rig files: a rig either gets plans that pass the interlock, or is refused with a
// reason.
#include "common/rig/rig.h"
#include "motion/plan/planner.h"
#include "motion/timeline/compile.h"
#include "tests/fuzz/fuzz.h"

static void check_plan(const Rig *rig, const Planner *planner)
{
    const Kinematics *kinematics = planner_kinematics(planner);
    const Turn turns[] = {
        {FACE_U, 1, 1, 1}, {FACE_R, 2, 2, 2}, turn_make(FACE_F, 1, kinematics->size - 1, 3)};
    Error error = {0};
    Pose pose = mechanism_start_pose(kinematics);
    Plan plan = {0};
    const bool may_lack_turns = planner->listed && kinematics->size == SIZE_4X4X4 &&
                                !planner->listed->repertoire.is_complete;
    require(planner_plan(planner, &(RigState){pose, 0}, turns, 3, &plan, &error) || may_lack_turns);
    Interlock interlock = compile_interlock_at(rig, &pose);
    for (size_t i = 0; i < plan.count; group_apply(&plan.groups[i++], &pose))
        require(compile_and_admit(&interlock, &pose, &plan.groups[i], 100, &error));
    plan_release(&plan);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    char *text = strndup((const char *)bytes, size);
    Error error = {0};
    Rig rig;
    Planner *planner =
        rig_parse(text, "fuzz", 0, &rig, &error) ? planner_new(&rig.kinematics, &error) : NULL;
    if (planner)
        check_plan(&rig, planner);
    else
        require_clear(&error);
    planner_free(planner);
    free(text);
    return 0;
}
