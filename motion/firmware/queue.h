// A board's queue of segments, from when they arrive until their batch has been reported. It is not
// for use within a tick.
#pragma once

#include "motion/firmware/engine.h"

// A ring of segments, in the order of their arrival. It starts zeroed.
typedef struct {
    uint8_t first; // the place of the oldest
    uint8_t count;
    uint8_t complete; // how many of them are in batches that have arrived whole
    uint8_t released; // how many of those the engine has been given
    QueuedSegment ring[BOARD_QUEUE];
} SegmentQueue;

// Adds a copy of a valid segment. Returns false if there is no room.
bool segment_queue_add(SegmentQueue *queue, const BoardSegment *segment);
// Gives the engine every whole batch that it admits.
void segment_queue_release(SegmentQueue *queue, Engine *engine);
// Removes the oldest batch if it has ended, and gives the ticks of its start and its end. Returns
// whether it did.
bool segment_queue_take_ended(SegmentQueue *queue, uint32_t *start, uint32_t *end);
// Empties the queue. The engine must have nothing pending.
void segment_queue_clear(SegmentQueue *queue);
