// A list of batches that is checked and sent as a whole: one group of a plan, one jog, or one move
// of homing, with any take-up of backlash and any wiggle.
#pragma once

#include "motion/timeline/segment.h"

// A grip, a release that waits for it, two batches of take-up and three of a wiggle.
enum { BATCH_LIST_MAX = 7 };

typedef struct {
    int count;
    Batch batches[BATCH_LIST_MAX];
    bool is_forced; // a person has overridden the interlock
} BatchList;

// Loops over a list's batches.
#define EACH_BATCH(batch, list)                                                                    \
    for (__typeof__ (&(list)->batches[0])(batch) = (list)->batches;                                \
         (batch) < (list)->batches + (list)->count; (batch)++)

// Returns when every batch of the list has ended and settled, or 0 if it has none.
int64_t batch_list_settled_ns(const BatchList *list);
// Appends a copy of a batch whose times count from 0, to run once the others have settled. The list
// must have room.
void batch_list_append(BatchList *list, const Batch *batch);
// Makes every segment of the list start so much later.
void batch_list_shift(BatchList *list, int64_t by_ns);
