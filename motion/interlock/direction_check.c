// Compares each new segment with every other that can be under way at the same time.
#include "motion/interlock/direction_check.h"

#include "common/rig/devices/shared_direction.h"

static int level_of(const Rig *rig, const Segment *segment)
{
    return shared_direction_of_steps(&rig->kinematics, &rig->wiring, segment->joint,
                                     segment->target_steps - segment->from_steps);
}

static bool refuse(const Segment *one, const Segment *other, Error *error)
{
    return FAIL(error, ERROR_FAILED,
                "%s and %s have one dir_pin, so they cannot move these ways at once",
                joint_name(other->joint).text, joint_name(one->joint).text);
}

// Only a move's first segment is known, so one with more counts as needing both levels.
static bool check_earlier(const Rig *rig, const Segment *segment, const JointMove *move,
                          Error *error)
{
    if (move->end_ns <= segment->start_ns)
        return true;
    const int level = level_of(rig, &move->segment);
    const bool comes_back = move->end_ns > segment_end_ns(&move->segment);
    if (shared_direction_clashes(level_of(rig, segment), level))
        return refuse(segment, &move->segment, error);
    if (comes_back && shared_direction_clashes(level_of(rig, segment), -level))
        return refuse(segment, &move->segment, error);
    return true;
}

// A driver may put a later batch off. So a segment must follow those of earlier batches, and only
// within its own batch may it come first.
static bool check_in_list(const Rig *rig, const Segment *segment, const Batch *own,
                          const BatchList *list, Error *error)
{
    for (const Batch *batch = list->batches; batch <= own; batch++)
        EACH_SEGMENT (other, batch) {
            if (!shared_direction_clashes(level_of(rig, segment), level_of(rig, other)))
                continue;
            if (segment->start_ns >= segment_end_ns(other))
                continue;
            if (batch != own || other->start_ns < segment_end_ns(segment))
                return refuse(segment, other, error);
        }
    return true;
}

bool direction_check(const Rig *rig, const JointMove earlier[JOINT_COUNT], const BatchList *list,
                     Error *error)
{
    EACH_BATCH (batch, list)
        EACH_SEGMENT (segment, batch) {
            if (!level_of(rig, segment))
                continue;
            for (int joint = 0; joint < JOINT_COUNT; joint++)
                if (!check_earlier(rig, segment, &earlier[joint], error))
                    return false;
            if (!check_in_list(rig, segment, batch, list, error))
                return false;
        }
    return true;
}
