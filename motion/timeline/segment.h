// The data of the timeline. All motion is a list of segments on the shared clock, in motor steps.
#pragma once

#include "common/rig/joints.h"
#include "common/rig/sketch/commands.h"

#include <stdint.h>

// What a segment looks for. One that seeks ends as soon as its home sensor is active (SEEK_HOME) or
// clear (SEEK_CLEAR), and fails if that never happens.
typedef enum { SEEK_NOTHING, SEEK_HOME, SEEK_CLEAR } Seek;

// One joint's move from rest to rest. It speeds up evenly for `ramp_ns`, cruises, and slows down
// evenly for `ramp_ns`. A servo's steps are microseconds of its pulse.
typedef struct {
    int joint;
    int32_t from_steps, target_steps;
    int command; // the sketch's command that it stands for; 0 on a rig without a sketch
    int64_t start_ns, duration_ns;
    int64_t ramp_ns; // at most half of the duration; 0 for a steady speed
    Seek seek;
    bool is_homing; // the position is not known yet, so the sensor cannot check it
} Segment;

// The commands that a sketch is sent at once. messages.h says how they relate to batches.
typedef struct {
    uint8_t count;
    uint8_t commands[SKETCH_MESSAGE_MOVES_MAX];
} SketchMessage;

// Segments that go to a driver together, and keep their timing among themselves. A joint has at
// most one. A batch may begin before the one ahead of it has ended.
typedef struct {
    int count;
    bool hand_holds; // a person holds the cube, so the arms may let go
    SketchMessage message; // empty unless a sketch's message begins with this batch
    Segment segments[JOINT_COUNT];
    int64_t settle_ns; // from the end of its last segment until the joints are surely at rest
} Batch;

// Loops over a batch's segments.
#define EACH_SEGMENT(segment, batch)                                                               \
    for (__typeof__ (&(batch)->segments[0])(segment) = (batch)->segments;                          \
         (segment) < (batch)->segments + (batch)->count; (segment)++)

// Returns when the segment ends.
static inline int64_t segment_end_ns(const Segment *segment)
{
    return segment->start_ns + segment->duration_ns;
}

// Sets the segment's ramp to what a motor with this acceleration needs, in steps a second a second.
// An acceleration of 0 gives no ramp.
void segment_set_ramp(Segment *segment, double acceleration);
// Returns where the segment has its joint at any time, also before its start and after its end.
double segment_steps_at(const Segment *segment, int64_t time_ns);
// Returns when the segment has made so many of its steps.
int64_t segment_time_at_ns(const Segment *segment, int32_t made);

// Returns when the batch's first segment starts, or 0 if it has none.
int64_t batch_start_ns(const Batch *batch);
// Returns when the batch's last segment ends, or 0 if it has none.
int64_t batch_end_ns(const Batch *batch);
// Returns how long the batch's segments take, without the settling.
int64_t batch_motion_ns(const Batch *batch);
// Makes every segment of the batch start so much later.
void batch_shift(Batch *batch, int64_t by_ns);
