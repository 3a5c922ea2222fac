// Clock synchronisation with a board, by Cristian's algorithm.
//
// Each answer says at which tick the board heard the request. That was some time between the host's
// sending and its receiving, so the middle of the two is wrong by half their distance at most. The
// quickest exchanges therefore bound the clock most closely, and only the best of each 200 ms
// window is kept. A recent one gives the clock's offset. It and one from some seconds before give
// the clock's rate, whose error falls as they lie further apart.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { SYNC_WINDOWS = 32 };
// A USB serial adapter passes a request on within a few 1 ms frames, but may hold a short answer
// back: an FTDI chip does for up to 16 ms, unless low latency could be asked for.
enum { USB_REQUEST_MS = 4, USB_HOLD_MS = 16 };

// A tick of the board's clock, and the host's time at that tick.
typedef struct {
    int64_t tick; // never wraps
    int64_t host_ns;
    int64_t uncertainty_ns; // either way
} SyncSample;

// What is known of one board's clock. It starts zeroed.
typedef struct {
    SyncSample best[SYNC_WINDOWS]; // of each window, in a ring
    int windows;
    int64_t window_start_ns;
} ClockSync;

// Adds an exchange: the board heard a request at `tick`, which was between these two host times.
void sync_add(ClockSync *sync, uint32_t tick, int64_t earliest_ns, int64_t latest_ns);
// Returns the measured length of the board's tick, or the nominal one until it has been measured.
double sync_ns_per_tick(const ClockSync *sync);
// Returns the board's tick at a time on the host. sync_add must have been called.
uint32_t sync_tick_at(const ClockSync *sync, int64_t host_ns);
// Returns the host's time at a recent or coming tick. sync_add must have been called.
int64_t sync_time_of(const ClockSync *sync, uint32_t tick);
// Returns how far off sync_tick_at may be for this time. sync_add must have been called.
int64_t sync_uncertainty_ns(const ClockSync *sync, int64_t host_ns);
