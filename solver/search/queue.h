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

// Takes over the lead, which came from malloc, unless it fails.
bool queue_push(Queue *queue, Lead *lead, int cost, Error *error);
// For free(). The queue must not be empty.
Lead *queue_pop(Queue *queue);
// Frees everything; the queue can be used again.
void queue_clear(Queue *queue);
