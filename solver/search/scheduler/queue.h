// A priority queue of candidates that wait for a thread: cheapest first and, among equals, oldest
// first.
#pragma once

#include "solver/search/candidate.h"

typedef struct {
    int64_t rank; // the cost, above the order of arrival
    SearchCandidate *candidate;
} QueueEntry;

typedef struct {
    QueueEntry *heap;
    size_t count, capacity;
    uint32_t added;
} CandidateQueue;

// Adds a candidate, which the queue does not own. Returns false if memory runs out.
bool queue_push(CandidateQueue *queue, SearchCandidate *candidate, int cost, Error *error);
// Removes the first candidate and returns it. The queue must not be empty.
SearchCandidate *queue_pop(CandidateQueue *queue);
// Empties the queue and frees its memory, but not the candidates. The queue can be used again.
void queue_clear(CandidateQueue *queue);
