// Any rig that is read gets plans that pass the interlock.
#include "motion/interlock.h"
#include "motion/plan/planner.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static Planner planner;
    static const Turn turns[] = {{FACE_U, 1, 1, 1}, {FACE_R, 2, 2, 2}, {FACE_F, 1, 3, 3}};
    char *text = strndup((const char *)bytes, size);
    Error error = {0};
    Rig rig;
    if (rig_parse(text, "fuzz", &rig, &error)) {
        planner_init(&planner, &rig);
        Pose pose = grippers_start_pose(&rig);
        Plan plan = {0};
        require(planner_plan(&planner, &(Stance){pose, 0}, turns, 3, &plan, &error));
        for (size_t i = 0; i < plan.count; group_apply(&plan.groups[i++], &pose))
            require(interlock_allow(&rig, &pose, &plan.groups[i], &error));
        plan_release(&plan);
    } else {
        require_clear(&error);
    }
    free(text);
    return 0;
}
