// Clock synchronisation with a board, by Cristian's algorithm. The board hears a request somewhere
// between its sending and its answer, so the quickest exchanges bound its clock most closely. Two
// such exchanges some seconds apart give the clock's rate.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { SYNC_WINDOWS = 32 };
// A USB serial adapter passes a request on within a few 1 ms frames, but may hold a short answer
// back: an FTDI chip does for up to 16 ms, unless low latency could be asked for.
enum { USB_REQUEST_MS = 4, USB_HOLD_MS = 16 };

typedef struct {
    int64_t tick; // never wraps
    int64_t host_ns;
    int64_t doubt_ns; // either way
} SyncSample;

// Starts zeroed.
typedef struct {
    SyncSample best[SYNC_WINDOWS]; // of each window, in a ring
    int windows;
    int64_t window_start_ns;
} Sync;

// Adds an exchange: the board heard a request at `tick`, which was between these two host times.
void sync_add(Sync *sync, uint32_t tick, int64_t earliest_ns, int64_t latest_ns);
double sync_ns_per_tick(const Sync *sync);
// These need a sample.
uint32_t sync_tick_at(const Sync *sync, int64_t host_ns);
int64_t sync_time_of(const Sync *sync, uint32_t tick);
// How far off sync_tick_at may be for this time.
int64_t sync_uncertainty_ns(const Sync *sync, int64_t host_ns);
