// The arithmetic of segments: where a joint is at a time, and when a batch starts and ends.
#include "motion/timeline/segment.h"

#include "common/base/clock.h"
#include "common/base/maths/ramp.h"

#include <math.h>
#include <stdlib.h>

void segment_set_ramp(Segment *segment, double acceleration)
{
    const double seconds = ramp_seconds(abs(segment->target_steps - segment->from_steps),
                                        (double)segment->duration_ns / NS_PER_SECOND, acceleration);
    const int64_t ramp_ns = llround(seconds * NS_PER_SECOND);
    segment->ramp_ns = 2 * ramp_ns < segment->duration_ns ? ramp_ns : segment->duration_ns / 2;
}

// Returns the share of its way that the segment has made so long after its start, in its first
// half.
static double share_in_first_half(const Segment *segment, double elapsed_ns)
{
    const double ramp_ns = (double)segment->ramp_ns;
    const double top_speed = 1 / ((double)segment->duration_ns - ramp_ns);
    if (elapsed_ns < ramp_ns)
        return top_speed * elapsed_ns * elapsed_ns / (2 * ramp_ns);
    return top_speed * (elapsed_ns - ramp_ns / 2);
}

double segment_steps_at(const Segment *segment, int64_t time_ns)
{
    const int64_t elapsed_ns = time_ns - segment->start_ns;
    const int64_t left_ns = segment->duration_ns - elapsed_ns;
    const double steps = segment->target_steps - segment->from_steps;
    if (left_ns <= 0)
        return segment->target_steps;
    if (elapsed_ns <= 0)
        return segment->from_steps;
    if (elapsed_ns <= left_ns)
        return segment->from_steps + steps * share_in_first_half(segment, (double)elapsed_ns);
    return segment->target_steps - steps * share_in_first_half(segment, (double)left_ns);
}

int64_t segment_time_at_ns(const Segment *segment, int32_t made)
{
    const int32_t steps = abs(segment->target_steps - segment->from_steps);
    if (made <= 0)
        return segment->start_ns;
    if (made >= steps)
        return segment_end_ns(segment);
    const double seconds = (double)segment->duration_ns / NS_PER_SECOND;
    const double ramp = (double)segment->ramp_ns / NS_PER_SECOND;
    const double acceleration = segment->ramp_ns ? steps / (ramp * (seconds - ramp)) : 0;
    return segment->start_ns +
           llround(NS_PER_SECOND * ramp_time_at(steps, seconds, acceleration, made));
}

int64_t batch_start_ns(const Batch *batch)
{
    int64_t start_ns = batch->count ? INT64_MAX : 0;
    EACH_SEGMENT (segment, batch)
        if (segment->start_ns < start_ns)
            start_ns = segment->start_ns;
    return start_ns;
}

int64_t batch_end_ns(const Batch *batch)
{
    int64_t end_ns = batch_start_ns(batch);
    EACH_SEGMENT (segment, batch)
        if (segment_end_ns(segment) > end_ns)
            end_ns = segment_end_ns(segment);
    return end_ns;
}

int64_t batch_motion_ns(const Batch *batch)
{
    return batch_end_ns(batch) - batch_start_ns(batch);
}

void batch_shift(Batch *batch, int64_t by_ns)
{
    EACH_SEGMENT (segment, batch)
        segment->start_ns += by_ns;
}
