// Collects segments into batches. A batch runs whole or not at all, so that a link that breaks
// cannot move one of two wrists that hold the cube.
#include "motion/firmware/queue.h"

#include "motion/firmware/ticks.h"

// Returns the segment that is `index` places behind the oldest.
static QueuedSegment *segment_at(SegmentQueue *queue, uint8_t index)
{
    const uint8_t place = (uint8_t)(queue->first + index);
    return &queue->ring[place < BOARD_QUEUE ? place : place - BOARD_QUEUE];
}

static uint32_t earlier(uint32_t tick, uint32_t other)
{
    return tick - other > INT32_MAX ? tick : other;
}

static uint32_t later(uint32_t tick, uint32_t other)
{
    return tick - other > INT32_MAX ? other : tick;
}

bool segment_queue_add(SegmentQueue *queue, const BoardSegment *segment)
{
    if (queue->count == BOARD_QUEUE)
        return false;
    QueuedSegment *queued = segment_at(queue, queue->count++);
    queued->segment = *segment;
    queued->has_ended = false;
    if (segment->flags & SEGMENT_ENDS_BATCH)
        queue->complete = queue->count;
    return true;
}

// Returns whether the engine took the next batch.
static bool release_batch(SegmentQueue *queue, Engine *engine)
{
    uint8_t end = queue->released;
    const BoardSegment *last = &segment_at(queue, end++)->segment;
    uint32_t start = last->start;
    while (!(last->flags & SEGMENT_ENDS_BATCH)) {
        last = &segment_at(queue, end++)->segment;
        start = earlier(start, last->start);
    }
    ticks_hold();
    const bool is_admitted = engine_admit(engine, start, last->flags);
    while (is_admitted && queue->released < end)
        engine_add(engine, segment_at(queue, queue->released++));
    ticks_release();
    return is_admitted;
}

void segment_queue_release(SegmentQueue *queue, Engine *engine)
{
    while (queue->released < queue->complete)
        if (!release_batch(queue, engine))
            return;
}

bool segment_queue_take_ended(SegmentQueue *queue, uint32_t *start, uint32_t *end)
{
    uint8_t length = 0;
    for (bool is_whole = false; !is_whole; length++) {
        if (length == queue->released)
            return false;
        const volatile QueuedSegment *queued = segment_at(queue, length);
        if (!queued->has_ended)
            return false;
        is_whole = queued->result.flags & SEGMENT_ENDS_BATCH;
    }
    for (uint8_t i = 0; i < length; i++) {
        const volatile QueuedSegment *queued = segment_at(queue, i);
        *start = i ? earlier(*start, queued->result.start) : queued->result.start;
        *end = i ? later(*end, queued->result.end) : queued->result.end;
    }
    queue->first = (uint8_t)(segment_at(queue, length) - queue->ring);
    queue->count = (uint8_t)(queue->count - length);
    queue->complete = (uint8_t)(queue->complete - length);
    queue->released = (uint8_t)(queue->released - length);
    return true;
}

void segment_queue_clear(SegmentQueue *queue)
{
    queue->count = queue->complete = queue->released = 0;
}
