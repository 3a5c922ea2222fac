// The scheduler, which decides what each thread of a search does next.
//
// Each stage gets a share of the nodes, which shares.h decides. Within a stage the search is best
// first: a thread takes the candidate with the lowest estimated total cost, searches it for a time
// slice of about half a millisecond, and puts it back. A candidate's estimate rises with its depth,
// so others get their turn. A candidate that can no longer beat the best solution is dropped
// (branch and bound).
#pragma once

// The function of each thread. `context` is the Search. It returns when the search is over.
void scheduler_work(void *context);
