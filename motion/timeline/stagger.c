// The segments that need a pin's high level go first.
#include "motion/timeline/stagger.h"

#include "common/base/clock.h"
#include "common/rig/devices/shared_direction.h"

static int level_of(const Rig *rig, const Segment *segment)
{
    return shared_direction_of_steps(&rig->kinematics, &rig->wiring, segment->joint,
                                     segment->target_steps - segment->from_steps);
}

void stagger_batch(const Rig *rig, Batch *batch)
{
    EACH_SEGMENT (low, batch)
        EACH_SEGMENT (high, batch) {
            const int level = level_of(rig, high);
            const int64_t free_ns = segment_end_ns(high) + DIRECTION_GAP_MS * NS_PER_MS;
            if (level > 0 && shared_direction_clashes(level, level_of(rig, low)) &&
                low->start_ns < free_ns)
                low->start_ns = free_ns;
        }
}
