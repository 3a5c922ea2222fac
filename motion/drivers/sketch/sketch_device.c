// Sends a sketch one message at a time, and the next as soon as that is answered. The sketch sets
// the pace, so the batches' start times are not used. After a stop or a fault it sends nothing more
// until it is opened again.
#include "motion/drivers/sketch/sketch_device.h"

#include "common/base/cancel.h"
#include "common/base/io/text.h"
#include "common/base/memory.h"
#include "motion/drivers/sketch/exchange.h"
#include "motion/drivers/sketch/replies.h"

#include <string.h>

enum {
    READ_BYTES = 1024, // at most in one service, so that a flood cannot hold up a stop
    // A program may close its socket after its last answer. That is no fault for this long, in
    // which the motion can end.
    HANG_UP_MS = 1000,
    STOP_ANSWER_MS = 200, // for an answer to the stop command, after that to the stopped move
};

// A batch from when it is sent to the device until its report has been taken.
typedef struct {
    Segment segment;
    SketchMessage message;
    DriverReport report;
} SketchBatch;

typedef struct {
    Device device; // first, so that a Device is also its SketchDevice
    Port *port;
    Clock *clock;
    Replies replies;
    Exchange exchange; // the newest
    int taken; // how many of its commands have been given to batches
    SketchBatch queue[DRIVER_QUEUE]; // the oldest first
    int count, ended; // of the queue
    bool has_sent; // anything since it was opened
    bool is_stopped, is_closing;
    int64_t stop_sent_ns; // when the stop command has crossed the wire
    Error hang_up; // why the port cannot be read any more
    int64_t hang_up_ns;
} SketchDevice;

static bool has_failed(const SketchDevice *self)
{
    return self->device.status.is_lost;
}

// Marks the device as lost, and returns its fault for the caller to write.
static Error *begin_fault(SketchDevice *self, const char *what)
{
    self->device.status.is_lost = true;
    error_record(&self->device.status.fault, ERROR_FAILED, "%s", what);
    return &self->device.status.fault;
}

static void fail_as_garbled(SketchDevice *self, const char *const *expected)
{
    Error *fault = begin_fault(self, "it printed ");
    replies_append_quoted(fault, self->replies.line);
    if (*expected) {
        error_append(fault, " instead of ");
        replies_append_quoted(fault, *expected);
        error_append(fault, " after ");
        replies_append_quoted(fault, exchange_awaited(&self->exchange));
    } else {
        error_append(fault, " when no answer was due");
    }
    if (replies_is_noise(&self->replies))
        error_append(fault, "; that is garbled, so check baud in [sketch], and the cable");
    else
        error_append(fault, "; if that is harmless, add it to ignore in [sketch]");
}

static void fail_as_silent(SketchDevice *self)
{
    Error *fault = begin_fault(self, "it did not answer ");
    replies_append_quoted(fault, exchange_awaited(&self->exchange));
    error_append(fault, " within %.1f s",
                 clock_to_ms(exchange_patience_ns(&self->exchange)) / 1000);
    if (!replies_is_in_line(&self->replies)) {
        error_append(fault,
                     "; check that it runs, and check baud, line_end and answer in [sketch]");
        return;
    }
    error_append(fault, "; it printed ");
    replies_append_quoted(fault, self->replies.line);
    error_append(fault, " with no line end, so check %s in [sketch]",
                 replies_is_noise(&self->replies) ? "baud" : "answer_is_line");
}

static void take_byte(SketchDevice *self, uint8_t byte, int64_t now_ns)
{
    const char *expected[3];
    exchange_list_expected(&self->exchange, expected);
    const ReplyKind kind = replies_take(&self->replies, byte, expected);
    if (!self->has_sent) // a greeting does no harm
        return;
    if (kind == REPLY_EXPECTED)
        exchange_note_answer(&self->exchange, now_ns);
    if (kind == REPLY_GARBLED)
        fail_as_garbled(self, expected);
    if (kind == REPLY_RESTART)
        begin_fault(self, "it has restarted; check the power of its board");
}

static void read_replies(SketchDevice *self, int64_t now_ns)
{
    if (self->hang_up.kind != ERROR_NONE)
        return;
    uint8_t bytes[READ_BYTES];
    const int count = self->port->read(self->port, bytes, sizeof bytes, &self->hang_up);
    self->hang_up_ns = now_ns;
    for (int i = 0; i < count && !has_failed(self); i++)
        take_byte(self, bytes[i], now_ns);
}

static void check_hang_up(SketchDevice *self, int64_t now_ns)
{
    const char *expected[3];
    exchange_list_expected(&self->exchange, expected);
    if (self->hang_up.kind == ERROR_NONE)
        return;
    if (*expected || now_ns > self->hang_up_ns + HANG_UP_MS * NS_PER_MS)
        begin_fault(self, self->hang_up.message);
}

// Returns when the exchange's next command ends, which it has as far as the sketch is concerned. A
// sketch cannot move more slowly, so at a lower speed a pause follows each message of one command.
static int64_t end_of(const SketchDevice *self, const Segment *segment)
{
    const Exchange *exchange = &self->exchange;
    const int64_t end_ns = exchange->ended_ns[self->taken];
    const int64_t paused_ns = exchange->sent_ns + segment->duration_ns;
    const bool is_slowed =
        segment->duration_ns > exchange->sketch->at[segment->command].ms * NS_PER_MS;
    return is_slowed && exchange->message.count == 1 && paused_ns > end_ns ? paused_ns : end_ns;
}

static void end_batches(SketchDevice *self, int64_t now_ns)
{
    while (self->ended < self->count && self->taken < self->exchange.ended) {
        SketchBatch *batch = &self->queue[self->ended];
        const int64_t end_ns = end_of(self, &batch->segment);
        if (end_ns > now_ns)
            return;
        self->device.status.steps[batch->segment.joint] = batch->segment.target_steps;
        batch->report = (DriverReport){.start_ns = exchange_start_ns(&self->exchange, self->taken),
                                       .end_ns = end_ns};
        memcpy(batch->report.steps, self->device.status.steps, sizeof batch->report.steps);
        self->ended++;
        self->taken++;
    }
}

static bool write_text(SketchDevice *self, const char *text, Error *error)
{
    if (self->hang_up.kind != ERROR_NONE) {
        *error = self->hang_up;
        return false;
    }
    return self->port->write(self->port, (const uint8_t *)text, strlen(text), error);
}

static void send_next_message(SketchDevice *self, int64_t now_ns)
{
    if (self->ended == self->count)
        return;
    if (self->taken < self->exchange.message.count)
        return;
    const SketchMessage *message = &self->queue[self->ended].message;
    if (!message->count) {
        begin_fault(self, "internal fault: a move is in no message");
        return;
    }
    if (!self->has_sent)
        replies_clear(&self->replies);
    self->has_sent = true;
    self->taken = 0;
    exchange_begin(&self->exchange, message, self->port->byte_ns, now_ns);
    Error why;
    if (!write_text(self, self->exchange.text, &why))
        begin_fault(self, why.message);
}

static void converse(SketchDevice *self, int64_t now_ns)
{
    read_replies(self, now_ns);
    if (has_failed(self))
        return;
    check_hang_up(self, now_ns);
    if (has_failed(self))
        return;
    if (exchange_is_overdue(&self->exchange, now_ns)) {
        fail_as_silent(self);
        return;
    }
    exchange_follow_clock(&self->exchange, now_ns);
    end_batches(self, now_ns);
    send_next_message(self, now_ns);
}

static void service(Device *device, int64_t now_ns)
{
    SketchDevice *self = (SketchDevice *)device;
    device->status.confirmed_ns = now_ns;
    device->status.is_busy = now_ns < self->stop_sent_ns;
    if (!self->is_stopped && !has_failed(self))
        converse(self, now_ns);
}

static int64_t lead_ns(Device *device, const Batch *batch)
{
    (void)device, (void)batch;
    return 0;
}

static bool has_room(Device *device, const Batch *batch)
{
    (void)batch;
    return ((SketchDevice *)device)->count < DRIVER_QUEUE;
}

// It has every motor, so nothing needs to keep in step with it.
static int64_t uncertainty_ns(Device *device, int64_t time_ns)
{
    (void)device, (void)time_ns;
    return 0;
}

static void send_batch(Device *device, const Batch *batch, Timing timing)
{
    (void)timing;
    SketchDevice *self = (SketchDevice *)device;
    self->queue[self->count++] =
        (SketchBatch){.segment = batch->segments[0], .message = batch->message};
}

static bool take_report(Device *device, DriverReport *report)
{
    SketchDevice *self = (SketchDevice *)device;
    if (!self->ended)
        return false;
    *report = self->queue[0].report;
    self->ended--;
    memmove(self->queue, self->queue + 1, (size_t)--self->count * sizeof *self->queue);
    return true;
}

static void confirm(Device *device)
{
    (void)device;
}

static void stop(Device *device, StopKind kind, int64_t at_ns)
{
    (void)kind;
    SketchDevice *self = (SketchDevice *)device;
    const SketchProtocol *protocol = self->replies.protocol;
    const bool was_working = self->ended < self->count || exchange_is_open(&self->exchange);
    const bool was_stopped = self->is_stopped;
    self->is_stopped = true;
    self->count = self->ended = 0;
    if (was_stopped || !*protocol->stop.text)
        return;
    if (self->is_closing && !was_working)
        return;
    char text[2 * SKETCH_TEXT_MAX] = "";
    text_append(text, sizeof text, "%s%s", protocol->stop.text, protocol->line_end.text);
    if (!write_text(self, text, &(Error){0}))
        return;
    const int64_t free_ns = self->exchange.arrived_ns > at_ns ? self->exchange.arrived_ns : at_ns;
    self->stop_sent_ns = free_ns + (int64_t)strlen(text) * self->port->byte_ns;
}

static void note_closing(Device *device)
{
    ((SketchDevice *)device)->is_closing = true;
}

// After a stop, an answer to the last message may still come, and would be taken for the next's.
static void set_positions(Device *device, unsigned joints, const int32_t steps[JOINT_COUNT],
                          bool clears_stop)
{
    (void)joints, (void)clears_stop;
    SketchDevice *self = (SketchDevice *)device;
    memcpy(device->status.steps, steps, sizeof device->status.steps);
    if (self->is_stopped && !has_failed(self))
        begin_fault(self, "it has been stopped, and must be opened again");
}

static void set_signals(Device *device, unsigned signals)
{
    (void)device, (void)signals;
}

// Reads for a moment, and notes only the answers. Returns false if the port is gone.
static bool drain(SketchDevice *self)
{
    clock_wait_until(self->clock, clock_now_ns(self->clock) + NS_PER_MS);
    const int64_t now_ns = clock_now_ns(self->clock);
    uint8_t bytes[READ_BYTES];
    const int count = self->port->read(self->port, bytes, sizeof bytes, &(Error){0});
    for (int i = 0; i < count; i++) {
        const char *expected[3];
        exchange_list_expected(&self->exchange, expected);
        if (replies_take(&self->replies, bytes[i], expected) == REPLY_EXPECTED)
            exchange_note_answer(&self->exchange, now_ns);
    }
    exchange_follow_clock(&self->exchange, now_ns);
    return count >= 0;
}

// A serial line outlives its opening. Unless the next opening restarts the sketch, a late answer
// would be taken for that of the next message, perhaps by another process.
static void wait_out_last_message(SketchDevice *self)
{
    const Exchange *exchange = &self->exchange;
    const bool is_serial = self->port->byte_ns > 0;
    if (!is_serial || exchange->sketch->resets_on_open || !exchange_is_open(exchange))
        return;
    while (exchange_is_open(exchange) && !exchange_is_overdue(exchange, clock_now_ns(self->clock)))
        if (!drain(self))
            return;
    const int64_t until_ns = clock_now_ns(self->clock) + STOP_ANSWER_MS * NS_PER_MS;
    while (clock_now_ns(self->clock) < until_ns)
        if (!drain(self))
            return;
}

static void free_device(Device *device)
{
    SketchDevice *self = (SketchDevice *)device;
    wait_out_last_message(self);
    self->port->free(self->port);
    free(self);
}

// Drops what the sketch prints while it starts, up to any `ready` text.
static bool await_start(SketchDevice *self, Clock *clock, Error *error)
{
    const SketchProtocol *protocol = self->replies.protocol;
    const int64_t until_ns = clock_now_ns(clock) + protocol->reset_ms * NS_PER_MS;
    for (;;) {
        uint8_t bytes[READ_BYTES];
        const int count = self->port->read(self->port, bytes, sizeof bytes, error);
        if (count < 0)
            return false;
        for (int i = 0; i < count; i++)
            if (replies_take_at_start(&self->replies, bytes[i]))
                return true;
        if (clock_now_ns(clock) >= until_ns)
            break;
        if (!cancel_check(error))
            return false;
        clock_wait_until(clock, clock_now_ns(clock) + NS_PER_MS);
    }
    if (!*protocol->ready.text)
        return true;
    error_record(error, ERROR_FAILED, "it did not print ");
    replies_append_quoted(error, protocol->ready.text);
    error_append(error, " within %.1f s of opening %s; check baud, ready and reset in [sketch]",
                 protocol->reset_ms / 1000.0, self->port->name);
    return false;
}

Device *sketch_device_new(const SketchCommands *sketch, const SketchProtocol *protocol, Port *port,
                          Clock *clock, Error *error)
{
    SketchDevice *self = memory_new(1, sizeof *self, error);
    if (!self) {
        port->free(port);
        return NULL;
    }
    self->device = (Device){.status.is_connected = true,
                            .service = service,
                            .lead_ns = lead_ns,
                            .has_room = has_room,
                            .uncertainty_ns = uncertainty_ns,
                            .send = send_batch,
                            .take_report = take_report,
                            .confirm = confirm,
                            .stop = stop,
                            .note_closing = note_closing,
                            .set_positions = set_positions,
                            .set_signals = set_signals,
                            .free = free_device};
    self->port = port;
    self->clock = clock;
    self->replies.protocol = self->exchange.protocol = protocol;
    self->exchange.sketch = sketch;
    if (await_start(self, clock, error))
        return &self->device;
    free_device(&self->device);
    return NULL;
}
