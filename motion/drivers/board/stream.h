// The batches that one board has been sent, from when they are put on its clock until they have
// been reported.
#pragma once

#include "motion/drivers/device.h"
#include "motion/drivers/link/link.h"

enum { STREAM_BATCHES = 32 };

// A conversion between the shared clock and a board's ticks.
typedef struct {
    int64_t host_ns;
    uint32_t tick; // at that time
    double ns_per_tick;
} TickScale;

typedef struct {
    Batch batch;
    TickScale scale; // from the batch's start
    uint64_t request; // the link's count of requests, with its last segment
    int64_t start_ns, end_ns; // as they really were, once it has ended
} StreamedBatch;

// It starts zeroed, but for its first two fields.
typedef struct {
    const Wiring *wiring;
    BoardLink *link;
    StreamedBatch batches[STREAM_BATCHES]; // a ring
    unsigned sent, ended, reported; // counts of batches, since stream_clear
    TickScale scale; // of the last batch
    uint32_t end_tick; // of the last batch that has ended
    ChannelSet used_channels; // since the board last had nothing to run
    uint32_t free_ticks[BOARD_CHANNELS]; // when each used channel's last segment ends
} BatchStream;

// Forgets every batch. The board counts from 0 again when it is given positions.
void stream_clear(BatchStream *stream);
// Returns whether the board and the link can take this batch now.
bool stream_has_room(const BatchStream *stream, const Batch *batch);
// Works out the batch's segments for the board, and gives them to the link.
void stream_send(BatchStream *stream, const Batch *batch, Timing timing);
// Notes the batches that a status shows to have ended.
void stream_note_status(BatchStream *stream, const BoardStatus *status);
// Returns the oldest batch that has ended and has not been taken yet, or NULL. It is valid until
// the next stream_send.
const StreamedBatch *stream_take_ended(BatchStream *stream);
// Returns how many batches the board has not acknowledged.
int stream_unacknowledged(const BatchStream *stream);
// Returns the tick that the running batches have for a time on the shared clock.
uint32_t stream_tick_at(const BatchStream *stream, int64_t host_ns);
// Returns how far off the tick of a batch at this time may be.
int64_t stream_uncertainty_ns(const BatchStream *stream, int64_t host_ns);
