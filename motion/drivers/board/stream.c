// Puts batches on a board's clock.
//
// The estimate of that clock jumps a little with each new sample. A jump between two overlapping
// batches would move them against each other. So while batches follow one another, each takes its
// tick from the one before, and is only slewed towards the estimate.
#include "motion/drivers/board/stream.h"

#include "motion/drivers/board/profile.h"

#include <math.h>
#include <stdlib.h>

// The time from one batch's start to the next is stretched or shrunk by at most this share, and by
// at most a slice.
static const double SLEW_SHARE = 0.005;

static const StreamedBatch *batch_at(const BatchStream *stream, unsigned index)
{
    return &stream->batches[index % STREAM_BATCHES];
}

static bool is_running(const BatchStream *stream)
{
    return stream->ended != stream->sent;
}

static uint32_t tick_at(const TickScale *scale, int64_t host_ns)
{
    return (uint32_t)(scale->tick +
                      llround((double)(host_ns - scale->host_ns) / scale->ns_per_tick));
}

static int64_t time_of(const TickScale *scale, uint32_t tick)
{
    return scale->host_ns + llround((int32_t)(tick - scale->tick) * scale->ns_per_tick);
}

void stream_clear(BatchStream *stream)
{
    stream->sent = stream->ended = stream->reported = 0;
}

static bool has_seek(const Batch *batch)
{
    EACH_SEGMENT (segment, batch)
        if (segment->seek != SEEK_NOTHING)
            return true;
    return false;
}

bool stream_has_room(const BatchStream *stream, const Batch *batch)
{
    if (stream->sent - stream->reported == STREAM_BATCHES)
        return false;
    if (!link_has_room(stream->link, batch->count))
        return false;
    // A board tells where a seek ended only while nothing else has been sent.
    if (stream->reported != stream->sent && has_seek(&batch_at(stream, stream->sent - 1)->batch))
        return false;
    int segments = batch->count;
    for (unsigned index = stream->ended; index != stream->sent; index++)
        segments += batch_at(stream, index)->batch.count;
    return segments <= stream->link->status.capacity;
}

// Returns the scale for a batch with this start, which continues the last one's if `is_slewed`.
static TickScale next_scale(const BatchStream *stream, int64_t start_ns, bool is_slewed)
{
    const ClockSync *sync = &stream->link->sync;
    TickScale scale = {start_ns, sync_tick_at(sync, start_ns), sync_ns_per_tick(sync)};
    if (!is_slewed)
        return scale;
    const uint32_t continued = tick_at(&stream->scale, start_ns);
    const double between = fabs((double)(start_ns - stream->scale.host_ns)) / scale.ns_per_tick;
    const double most = fmin(SLICE_TICKS, SLEW_SHARE * between);
    const double wanted = (int32_t)(scale.tick - continued);
    scale.tick = continued + (uint32_t)(int32_t)fmax(-most, fmin(most, wanted));
    return scale;
}

uint32_t stream_tick_at(const BatchStream *stream, int64_t host_ns)
{
    return next_scale(stream, host_ns, is_running(stream)).tick;
}

int64_t stream_uncertainty_ns(const BatchStream *stream, int64_t host_ns)
{
    const ClockSync *sync = &stream->link->sync;
    const int32_t unslewed =
        (int32_t)(stream_tick_at(stream, host_ns) - sync_tick_at(sync, host_ns));
    return sync_uncertainty_ns(sync, host_ns) + abs(unslewed) * NS_PER_MS / TICKS_PER_MS;
}

static Sense sense_of(const RigMotor *motor, const Segment *segment)
{
    if (segment->seek != SEEK_NOTHING)
        return segment->seek == SEEK_HOME ? SENSE_UNTIL_HOME : SENSE_UNTIL_CLEAR;
    return driver_expects_home(motor, segment) ? SENSE_ENDS_HOME : SENSE_NOTHING;
}

// Returns a segment as the board takes it, and notes when its channel is free again.
static BoardSegment convert(BatchStream *stream, const Segment *segment)
{
    const RigMotor *motor = &stream->wiring->motors[segment->joint];
    const uint8_t channel = (uint8_t)motor->channel;
    const double ns_per_tick = stream->scale.ns_per_tick;
    const uint32_t start = tick_at(&stream->scale, segment->start_ns);
    uint32_t *free_tick = &stream->free_ticks[channel];
    const bool must_wait =
        stream->used_channels >> channel & 1 && (int32_t)(*free_tick - start) > 0;
    const uint32_t first_slice =
        must_wait ? *free_tick : start + (channel_slot(channel) - start) % SLICE_TICKS;
    // A segment that has to wait longer runs late, since it must not begin in the middle of its
    // ramp.
    const double delay = fmin(first_slice - start, SLICE_TICKS);
    const SpeedProfile profile = profile_fit(abs(segment->target_steps - segment->from_steps),
                                             (double)segment->duration_ns / ns_per_tick,
                                             (double)segment->ramp_ns / ns_per_tick, delay);
    *free_tick = first_slice + profile_ticks(&profile);
    stream->used_channels |= (ChannelSet)(1U << channel);
    return (BoardSegment){.channel = channel,
                          .sense = (uint8_t)sense_of(motor, segment),
                          .target = wiring_to_device(motor, segment->target_steps),
                          .start = start,
                          .profile = profile};
}

static int compare_starts(const void *one, const void *other)
{
    const int64_t later_ns = ((const Segment *)one)->start_ns - ((const Segment *)other)->start_ns;
    return (later_ns > 0) - (later_ns < 0);
}

// Keeps a batch that takes the new estimate from starting before the last one has settled. The
// estimate may have jumped since that was sent, as it does after a freeze.
static void keep_settling(BatchStream *stream)
{
    if (!stream->sent)
        return;
    const StreamedBatch *last = batch_at(stream, stream->sent - 1);
    const int64_t gap_ns = stream->scale.host_ns - last->end_ns;
    const int64_t settle_ns = gap_ns < last->batch.settle_ns ? gap_ns : last->batch.settle_ns;
    const uint32_t settled = tick_at(
        &(TickScale){.tick = stream->end_tick, .ns_per_tick = last->scale.ns_per_tick}, settle_ns);
    if (gap_ns < NS_PER_SECOND && (int32_t)(settled - stream->scale.tick) > 0) // ticks wrap
        stream->scale.tick = settled;
}

// Returns whether the next batch takes its tick from the one before.
static bool follows_last_batch(const BatchStream *stream, Timing timing)
{
    if (!stream->sent)
        return false;
    return is_running(stream) || timing == TIMING_FOLLOWS;
}

void stream_send(BatchStream *stream, const Batch *batch, Timing timing)
{
    static const uint8_t FLAGS[] = {[TIMING_EXACT] = 0,
                                    [TIMING_LOOSE] = SEGMENT_MAY_BE_PUT_OFF,
                                    [TIMING_FOLLOWS] = SEGMENT_MAY_BE_PUT_OFF | SEGMENT_FOLLOWS};
    const bool follows = follows_last_batch(stream, timing);
    stream->scale = next_scale(stream, batch_start_ns(batch), follows);
    if (timing == TIMING_LOOSE && !follows)
        keep_settling(stream);
    if (!is_running(stream))
        stream->used_channels = 0;
    StreamedBatch *streamed = &stream->batches[stream->sent++ % STREAM_BATCHES];
    *streamed = (StreamedBatch){.batch = *batch, .scale = stream->scale};
    // Two joints on one servo share a channel, which runs its segments in the order of their
    // coming.
    Segment *segments = streamed->batch.segments;
    qsort(segments, (size_t)batch->count, sizeof *segments, compare_starts);
    for (int i = 0; i < batch->count; i++) {
        Message message = {.type = MESSAGE_SEGMENT, .segment = convert(stream, &segments[i])};
        if (i == batch->count - 1)
            message.segment.flags = SEGMENT_ENDS_BATCH | FLAGS[timing];
        streamed->request = link_send(stream->link, &message);
    }
}

void stream_note_status(BatchStream *stream, const BoardStatus *status)
{
    const uint8_t count = (uint8_t)(status->done - stream->ended);
    if (count == 0)
        return;
    if (count > stream->sent - stream->ended)
        return;
    StreamedBatch *last = &stream->batches[(stream->ended + count - 1) % STREAM_BATCHES];
    last->start_ns = time_of(&last->scale, status->start);
    last->end_ns = time_of(&last->scale, status->end);
    stream->end_tick = status->end;
    // The statuses of any before it were lost. They were no later than this one.
    const int64_t late_ns = last->start_ns - last->scale.host_ns;
    for (unsigned i = 0; i + 1 < count; i++) {
        StreamedBatch *missed = &stream->batches[(stream->ended + i) % STREAM_BATCHES];
        missed->start_ns = batch_start_ns(&missed->batch) + late_ns;
        missed->end_ns = batch_end_ns(&missed->batch) + late_ns;
    }
    stream->ended += count;
}

const StreamedBatch *stream_take_ended(BatchStream *stream)
{
    return stream->reported == stream->ended ? NULL : batch_at(stream, stream->reported++);
}

int stream_unacknowledged(const BatchStream *stream)
{
    int count = 0;
    for (unsigned index = stream->ended; index != stream->sent; index++)
        count += batch_at(stream, index)->request > stream->link->acknowledged;
    return count;
}
