// Runs segments on a Maestro. It has no queue and no clock, so the host keeps the time: when a
// segment starts, its servo is sent the target, with a speed and an acceleration to match. The
// Maestro is polled all along for where its servos are, which also keeps its serial time-out from
// passing.
#include "motion/drivers/maestro/maestro.h"

#include "common/base/memory.h"
#include "common/rig/devices/shared_servo.h"
#include "motion/drivers/link/open_ports.h"
#include "motion/drivers/maestro/commands.h"
#include "motion/timeline/braking.h"

#include <math.h>
#include <string.h>

enum { POLL_MS = 5, ANSWER_MS = 100, ARRIVAL_MS = 100, LATE_MS = 3 };
// A longer time between two services means that the host did not run.
enum { LONGEST_GAP_MS = 10 };

typedef struct {
    int target_us; // as last sent; 0 for none
    int asked_us; // the target when the poll that is out was sent; 0 if that leaves this servo out
    bool has_arrived;
    int64_t due_ns; // when it should have
    int64_t frozen_ns; // for which the host has not run since the target was sent
} Servo;

// A batch that has not been reported yet.
typedef struct {
    Batch batch; // a segment that has begun has its real start
    unsigned begun; // its segments' indices, as bits
    bool is_exact;
    int64_t frozen_ns; // for which the host did not run while one of its servos was under way
} HeldBatch;

typedef struct {
    Device device; // first, so that a Device is also its Maestro
    const Wiring *wiring;
    int index; // in the wiring
    Port *serial;
    int64_t now_ns; // of the last service
    MaestroCommands out; // that the next service writes
    Servo servos[MAESTRO_CHANNELS];
    HeldBatch queue[DRIVER_QUEUE];
    int queue_length;
    int64_t late_ns; // by which the last batch runs late
    bool may_move;
    bool is_braking;
    Braking braking;
    int64_t polled_ns, answer_due_ns;
    uint32_t asked; // the channels of the poll that is out, as bits
    size_t expected, received; // bytes of its answers
    uint8_t answers[(MAESTRO_CHANNELS + 1) * MAESTRO_ANSWER_BYTES];
} Maestro;

static const Pin *pin_of(const Maestro *self, int pin)
{
    return &self->wiring->devices[self->index].pins[pin];
}

static int channel_of(const Maestro *self, int joint)
{
    return self->wiring->motors[joint].pins[PIN_SERVO].number;
}

// Sends a joint's servo to a position, within limits as for maestro_move.
static void move_servo(Maestro *self, int joint, int32_t steps, double speed, double acceleration,
                       int64_t due_ns)
{
    const int target_us = wiring_to_device(&self->wiring->motors[joint], steps);
    const int partner = shared_servo_partner(self->wiring, joint);
    maestro_move(&self->out, channel_of(self, joint), target_us, speed, acceleration);
    self->servos[channel_of(self, joint)] = (Servo){.target_us = target_us, .due_ns = due_ns};
    self->device.status.steps[joint] = steps;
    if (partner != NO_JOINT)
        self->device.status.steps[partner] = self->wiring->motors[partner].depth[0];
}

static void begin_segment(Maestro *self, const Segment *segment)
{
    const double ramp_seconds = (double)segment->ramp_ns / NS_PER_SECOND;
    const double seconds = (double)segment->duration_ns / NS_PER_SECOND - ramp_seconds;
    const double speed =
        seconds > 0 ? abs(segment->target_steps - segment->from_steps) / seconds : 0;
    move_servo(self, segment->joint, segment->target_steps, speed,
               segment->ramp_ns ? speed / ramp_seconds : 0, segment_end_ns(segment));
}

// Sends each servo that is under way straight to where it is by the braking's clock. A joint's
// later segment overrides its earlier one.
static void follow_braking(Maestro *self)
{
    int32_t steps[JOINT_COUNT];
    unsigned joints = 0;
    for (const HeldBatch *held = self->queue; held < self->queue + self->queue_length; held++)
        EACH_SEGMENT (segment, &held->batch) {
            const int partner = shared_servo_partner(self->wiring, segment->joint);
            if (!(held->begun >> (segment - held->batch.segments) & 1))
                continue;
            steps[segment->joint] =
                (int32_t)lround(braking_steps_at(&self->braking, segment, self->now_ns));
            joints |= 1U << segment->joint;
            joints &= partner == NO_JOINT ? ~0U : ~(1U << partner);
        }
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        if (joints >> joint & 1 && steps[joint] != self->device.status.steps[joint])
            move_servo(self, joint, steps[joint], 0, 0, self->now_ns);
    if (self->now_ns < self->braking.start_ns + self->braking.duration_ns)
        return;
    self->is_braking = false;
    self->queue_length = 0;
}

static void halt(Maestro *self)
{
    if (!self->is_braking || self->braking.start_ns > self->now_ns)
        self->braking = (Braking){.start_ns = self->now_ns};
    self->may_move = false;
    follow_braking(self);
    self->is_braking = false;
    self->queue_length = 0;
}

static void halt_for(Maestro *self, const char *what)
{
    if (self->may_move)
        error_record(&self->device.status.fault, ERROR_FAILED, "%s", what);
    halt(self);
}

// Returns whether a servo that should have arrived well before `time_ns` is not known to have.
static bool is_a_servo_behind(const Maestro *self, int64_t time_ns)
{
    for (const Servo *servo = self->servos; servo < self->servos + MAESTRO_CHANNELS; servo++) {
        const bool is_under_way = servo->target_us && !servo->has_arrived;
        if (is_under_way && servo->due_ns + SERVO_PERIOD_MS * NS_PER_MS < time_ns)
            return true;
    }
    return false;
}

// Returns the segment that is the next to begin, and sets `held` to its batch. Returns NULL if all
// have begun.
static Segment *next_segment(Maestro *self, HeldBatch **held)
{
    Segment *next = NULL;
    for (HeldBatch *each = self->queue; each < self->queue + self->queue_length; each++)
        EACH_SEGMENT (segment, &each->batch) {
            if (each->begun >> (segment - each->batch.segments) & 1)
                continue;
            if (next && next->start_ns <= segment->start_ns)
                continue;
            next = segment;
            *held = each;
        }
    return next;
}

// Puts off every segment that has not begun.
static void run_late(Maestro *self, int64_t by_ns)
{
    self->late_ns += by_ns;
    for (HeldBatch *held = self->queue; held < self->queue + self->queue_length; held++)
        EACH_SEGMENT (segment, &held->batch)
            if (!(held->begun >> (segment - held->batch.segments) & 1))
                segment->start_ns += by_ns;
}

static void begin_due_segments(Maestro *self)
{
    HeldBatch *held = NULL;
    for (Segment *next = next_segment(self, &held); next; next = next_segment(self, &held)) {
        const int64_t late_ns = self->now_ns - next->start_ns;
        if (late_ns < 0)
            return;
        if (self->out.count > MAESTRO_COMMANDS_BYTES / 2) // the rest goes with the next service
            return;
        if (self->is_braking && braking_drops(&self->braking, next))
            return;
        if (late_ns > LATE_MS * NS_PER_MS && held->is_exact) {
            halt_for(self, "it fell out of step with the other devices");
            return;
        }
        if (is_a_servo_behind(self, next->start_ns))
            return;
        if (late_ns > LATE_MS * NS_PER_MS)
            run_late(self, late_ns);
        begin_segment(self, next);
        held->begun |= 1U << (next - held->batch.segments);
    }
}

// Asks for the inputs, the servos that have not yet arrived, and last the errors.
static void poll_maestro(Maestro *self)
{
    self->asked = 0;
    for (int pin = PIN_STOP; pin <= PIN_START; pin++)
        if (pin_of(self, pin)->line)
            self->asked |= UINT32_C(1) << pin_of(self, pin)->number;
    for (int channel = 0; channel < MAESTRO_CHANNELS; channel++) {
        Servo *servo = &self->servos[channel];
        servo->asked_us = servo->has_arrived ? 0 : servo->target_us;
        if (servo->asked_us)
            self->asked |= UINT32_C(1) << channel;
    }
    for (uint32_t channels = self->asked; channels; channels &= channels - 1)
        maestro_ask_position(&self->out, __builtin_ctz(channels));
    maestro_ask_errors(&self->out);
    self->expected = (size_t)(__builtin_popcount(self->asked) + 1) * MAESTRO_ANSWER_BYTES;
    self->received = 0;
    self->polled_ns = self->now_ns;
    self->answer_due_ns = self->now_ns + ANSWER_MS * NS_PER_MS;
}

static const uint8_t *answer_of(const Maestro *self, int channel)
{
    const int before = __builtin_popcount(self->asked & ((UINT32_C(1) << channel) - 1));
    return &self->answers[MAESTRO_ANSWER_BYTES * (size_t)before];
}

// Notes whether a servo that was polled has arrived. Fails if it is long overdue.
static bool check_arrival(Maestro *self, int channel, Error *error)
{
    Servo *servo = &self->servos[channel];
    if (!servo->asked_us) // it was not asked, or has been sent elsewhere since
        return true;
    const double at_us = maestro_pulse_us(answer_of(self, channel));
    servo->has_arrived = fabs(at_us - servo->target_us) < 1;
    if (servo->has_arrived)
        return true;
    if (self->polled_ns <= servo->due_ns + servo->frozen_ns + ARRIVAL_MS * NS_PER_MS)
        return true;
    return FAIL(error, ERROR_FAILED,
                "channel %d is at %.0f microseconds instead of %d; check its mode, and its "
                "least and greatest pulse, in the Maestro's settings",
                channel, at_us, servo->target_us);
}

static bool is_active(const Maestro *self, DevicePin which)
{
    const Pin *pin = pin_of(self, (int)which);
    return pin->line && maestro_is_high(answer_of(self, pin->number)) != pin->inverted;
}

static bool take_answers(Maestro *self, Error *error)
{
    DeviceStatus *status = &self->device.status;
    // Errors in its first answer are from before this program.
    if (status->is_connected && !maestro_check_errors(answer_of(self, MAESTRO_CHANNELS), error))
        return false;
    self->expected = 0;
    for (int channel = 0; channel < MAESTRO_CHANNELS; channel++)
        if (!check_arrival(self, channel, error))
            return false;
    status->is_connected = true;
    status->confirmed_ns = self->polled_ns;
    status->start_is_pressed = is_active(self, PIN_START);
    status->emergency_stop_is_open = is_active(self, PIN_STOP);
    status->has_seen_emergency_stop |= status->emergency_stop_is_open;
    if (status->emergency_stop_is_open)
        halt_for(self, EMERGENCY_STOP_IS_OPEN);
    return true;
}

static bool receive_answers(Maestro *self, Error *error)
{
    if (!self->expected)
        return true;
    const int count = self->serial->read(self->serial, self->answers + self->received,
                                         self->expected - self->received, error);
    if (count < 0)
        return false;
    self->received += (size_t)count;
    if (self->received == self->expected)
        return take_answers(self, error);
    if (self->now_ns < self->answer_due_ns)
        return true;
    return FAIL(error, ERROR_FAILED,
                "no Maestro answers on %s; use its command port, in the mode USB Dual Port",
                self->serial->name);
}

static bool write_commands(Maestro *self, Error *error)
{
    const size_t count = self->out.count;
    self->out.count = 0;
    return !count || self->serial->write(self->serial, self->out.bytes, count, error);
}

static bool exchange(Maestro *self, Error *error)
{
    if (!write_commands(self, error))
        return false;
    if (!receive_answers(self, error))
        return false;
    begin_due_segments(self);
    if (self->is_braking && self->now_ns >= self->braking.start_ns)
        follow_braking(self);
    if (!self->expected && self->now_ns - self->polled_ns >= POLL_MS * NS_PER_MS)
        poll_maestro(self);
    return write_commands(self, error);
}

static void lose(Maestro *self, const Error *why)
{
    DeviceStatus *status = &self->device.status;
    // Try to halt the servos all the same, since their moves would go on without the host.
    halt(self);
    write_commands(self, &(Error){0});
    error_record(&status->fault, ERROR_FAILED, "lost: %s", why->message);
    status->positions_lost = status->fault;
    status->is_lost = true;
    status->is_busy = false;
}

// The last commands may have left only at the end of a freeze. So that time is not the Maestro's
// delay, and whatever follows a servo that is under way is put off by it.
static void allow_for_freeze(Maestro *self, int64_t frozen_ns)
{
    self->answer_due_ns += frozen_ns;
    for (Servo *servo = self->servos; servo < self->servos + MAESTRO_CHANNELS; servo++)
        servo->frozen_ns += frozen_ns;
    if (!is_a_servo_behind(self, INT64_MAX))
        return;
    bool runs_late = false;
    for (HeldBatch *held = self->queue; held < self->queue + self->queue_length; held++)
        if (held->begun && !held->is_exact) {
            held->frozen_ns += frozen_ns;
            runs_late = true;
        }
    if (runs_late)
        run_late(self, frozen_ns);
}

static void service(Device *device, int64_t now_ns)
{
    Maestro *self = (Maestro *)device;
    Error why;
    if (now_ns - self->now_ns > LONGEST_GAP_MS * NS_PER_MS)
        allow_for_freeze(self, now_ns - self->now_ns);
    self->now_ns = now_ns;
    if (device->status.is_lost) {
        self->out.count = 0;
        return;
    }
    if (!exchange(self, &why)) {
        lose(self, &why);
        return;
    }
    const bool is_settling = !self->queue_length && is_a_servo_behind(self, INT64_MAX);
    device->status.is_busy = self->is_braking || is_settling;
}

static int64_t lead_ns(Device *device, const Batch *batch)
{
    (void)device;
    (void)batch;
    return 0;
}

static bool has_room(Device *device, const Batch *batch)
{
    (void)batch;
    return ((Maestro *)device)->queue_length < DRIVER_QUEUE;
}

static int64_t uncertainty_ns(Device *device, int64_t time_ns)
{
    (void)device;
    (void)time_ns;
    return LATE_MS * NS_PER_MS;
}

static void send_batch(Device *device, const Batch *batch, Timing timing)
{
    Maestro *self = (Maestro *)device;
    if (!self->may_move)
        return;
    if (timing != TIMING_FOLLOWS)
        self->late_ns = 0;
    HeldBatch *held = &self->queue[self->queue_length++];
    *held = (HeldBatch){.batch = *batch, .is_exact = timing == TIMING_EXACT};
    batch_shift(&held->batch, self->late_ns);
}

// The end of a move is not reported before the Maestro has confirmed it, or a later one has begun.
static bool has_ended(const Maestro *self, const Segment *segment)
{
    const Servo *servo = &self->servos[channel_of(self, segment->joint)];
    if (self->now_ns < segment_end_ns(segment))
        return false;
    return servo->has_arrived || servo->due_ns > segment_end_ns(segment);
}

static bool take_report(Device *device, DriverReport *report)
{
    Maestro *self = (Maestro *)device;
    const Batch *batch = &self->queue[0].batch;
    if (!self->may_move)
        return false;
    if (!self->queue_length)
        return false;
    if (__builtin_popcount(self->queue[0].begun) < batch->count)
        return false;
    *report = (DriverReport){.start_ns = batch_start_ns(batch),
                             .end_ns = batch_end_ns(batch) + self->queue[0].frozen_ns};
    EACH_SEGMENT (segment, batch) {
        if (!has_ended(self, segment))
            return false;
        report->steps[segment->joint] = segment->target_steps;
    }
    memmove(self->queue, self->queue + 1, (size_t)--self->queue_length * sizeof *self->queue);
    return true;
}

// The Maestro is polled all along, so there is nothing more to ask.
static void confirm(Device *device)
{
    (void)device;
}

static void stop(Device *device, StopKind kind, int64_t at_ns)
{
    Maestro *self = (Maestro *)device;
    if (kind == STOP_AT_ONCE) {
        halt(self);
        return;
    }
    if (!self->may_move)
        return;
    self->may_move = false;
    self->is_braking = true;
    self->braking = (Braking){at_ns, braking_duration_ns(self->wiring)};
}

static void set_positions(Device *device, unsigned joints, const int32_t steps[JOINT_COUNT],
                          bool clears_stop)
{
    Maestro *self = (Maestro *)device;
    if (device->status.is_lost)
        return;
    if (clears_stop) {
        self->may_move = true;
        device->status.fault = (Error){0};
    }
    if (!self->may_move)
        return;
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        if (joints >> joint & 1)
            move_servo(self, joint, steps[joint], 0, 0, self->now_ns);
}

static void set_signals(Device *device, unsigned signals)
{
    Maestro *self = (Maestro *)device;
    for (int signal = 0; signal < SIGNAL_COUNT; signal++) {
        const Pin *pin = pin_of(self, PIN_FIRST_SIGNAL + signal);
        if (pin->line)
            maestro_set_output(&self->out, pin->number, (signals >> signal & 1) != pin->inverted);
    }
}

static void free_maestro(Device *device)
{
    Maestro *self = (Maestro *)device;
    self->serial->free(self->serial);
    free(self);
}

Device *maestro_new(const Wiring *wiring, int device, Port *serial, Error *error)
{
    Maestro *self = memory_new(1, sizeof *self, error);
    if (!self) {
        serial->free(serial);
        return NULL;
    }
    self->device = (Device){.service = service,
                            .lead_ns = lead_ns,
                            .has_room = has_room,
                            .uncertainty_ns = uncertainty_ns,
                            .send = send_batch,
                            .take_report = take_report,
                            .confirm = confirm,
                            .stop = stop,
                            .set_positions = set_positions,
                            .set_signals = set_signals,
                            .free = free_maestro};
    self->wiring = wiring;
    self->index = device;
    self->serial = serial;
    set_signals(&self->device, 0);
    uint8_t stale[64]; // answers that an earlier program did not wait for
    while (serial->read(serial, stale, sizeof stale, error) > 0) {
    }
    return &self->device;
}

static bool open_maestros(const DeviceRequest *request, Device *devices[DEVICES_MAX], Error *error)
{
    for (int i = 0; i < request->wiring->device_count; i++) {
        const RigDevice *named = &request->wiring->devices[i];
        Port *ports[PORTS_MAX];
        int count = 0; // at most one, since a Maestro's `port` may name no more
        if (!(request->devices >> i & 1))
            continue;
        if (!open_ports_take(request->ports, named, ports, &count, error))
            return false;
        if (!count)
            return FAIL(error, ERROR_FAILED, "board %s: %s is gone, or is another device's port",
                        named->name, named->where);
        devices[i] = maestro_new(request->wiring, i, ports[0], error);
        if (!devices[i])
            return false;
    }
    return true;
}

const DeviceDriver MAESTRO_DRIVER = {.open = open_maestros};
