// Leads that wait for a thread, cheapest first and, among equals, oldest first.
#pragma once

#include "solver/search/stages/stage.h"

typedef struct {
    int64_t rank;
    Lead *lead;
} QueueEntry;

typedef struct {
    QueueEntry *heap;
    size_t count, capacity;
    uint32_t added;
} Queue;

bool queue_push(Queue *queue, Lead *lead, int cost, Error *error);
// The queue must not be empty.
Lead *queue_pop(Queue *queue);
// The leads are not its own to free. The queue can be used again.
void queue_clear(Queue *queue);
