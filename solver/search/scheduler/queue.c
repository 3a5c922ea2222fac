// The priority queue of candidates, as a binary heap.
#include "solver/search/scheduler/queue.h"

#include "common/base/memory.h"

bool queue_push(CandidateQueue *queue, SearchCandidate *candidate, int cost, Error *error)
{
    QueueEntry *heap =
        memory_grow(queue->heap, &queue->capacity, queue->count + 1, sizeof *heap, error);
    if (!heap)
        return false;
    queue->heap = heap;
    const QueueEntry entry = {(int64_t)cost << 32 | queue->added++, candidate};
    size_t place = queue->count++;
    for (; place > 0 && heap[(place - 1) / 2].rank > entry.rank; place = (place - 1) / 2)
        heap[place] = heap[(place - 1) / 2];
    heap[place] = entry;
    return true;
}

SearchCandidate *queue_pop(CandidateQueue *queue)
{
    QueueEntry *heap = queue->heap;
    SearchCandidate *first = heap[0].candidate;
    const QueueEntry last = heap[--queue->count];
    size_t place = 0;
    for (size_t child = 1; child < queue->count; child = 2 * place + 1) {
        child += child + 1 < queue->count && heap[child + 1].rank < heap[child].rank;
        if (heap[child].rank >= last.rank)
            break;
        heap[place] = heap[child];
        place = child;
    }
    heap[place] = last;
    return first;
}

void queue_clear(CandidateQueue *queue)
{
    free(queue->heap);
    *queue = (CandidateQueue){0};
}
