// The times of a list of batches.
#include "motion/timeline/batch_list.h"

int64_t batch_list_settled_ns(const BatchList *list)
{
    int64_t settled_ns = list->count ? INT64_MIN : 0;
    EACH_BATCH (batch, list)
        if (batch_end_ns(batch) + batch->settle_ns > settled_ns)
            settled_ns = batch_end_ns(batch) + batch->settle_ns;
    return settled_ns;
}

void batch_list_append(BatchList *list, const Batch *batch)
{
    const int64_t start_ns = batch_list_settled_ns(list);
    Batch *added = &list->batches[list->count++];
    *added = *batch;
    batch_shift(added, start_ns);
}

void batch_list_shift(BatchList *list, int64_t by_ns)
{
    EACH_BATCH (batch, list)
        batch_shift(batch, by_ns);
}
