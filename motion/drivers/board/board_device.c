// Turns a Device's functions into requests to a board, and the board's statuses into a
// DeviceStatus.
#include "motion/drivers/board/board_device.h"

#include "common/base/memory.h"
#include "common/rig/devices/shared_servo.h"
#include "motion/drivers/board/stream.h"
#include "motion/drivers/requests.h"

#include <string.h>

static const int64_t SETTLE_INPUTS_NS = 50 * NS_PER_MS;

// The fields whose names end in `_request` are what link_send returned for the last of that kind.
typedef struct {
    Device device; // first, so that a Device is also its BoardDevice
    const Wiring *wiring;
    int index; // in the wiring
    DeviceSetup setup;
    BoardLink link;
    BatchStream stream;
    int64_t now_ns; // of the last service
    uint64_t configure_request, positions_request, signals_request;
    int64_t connected_ns; // when its inputs will have settled
    int32_t reported_steps[JOINT_COUNT]; // after the batches that have been reported
    bool has_positions; // it has been sent some
    bool is_stopped; // by the host
    PinSet signals, sent_signals; // the pins that should be active, and those that it was told
    bool must_resend_signals; // a stop may have dropped that request, or a silence undone it
} BoardDevice;

static bool is_acknowledged(const BoardDevice *self, uint64_t request)
{
    return self->link.acknowledged >= request;
}

static bool is_own(const BoardDevice *self, int joint)
{
    return self->wiring->motors[joint].device == self->index;
}

// Gives where a status has this board's joints.
static void read_positions(const BoardDevice *self, const BoardStatus *status,
                           int32_t steps[JOINT_COUNT])
{
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        const RigMotor *motor = &self->wiring->motors[joint];
        if (!is_own(self, joint))
            continue;
        const int32_t position = status->position[motor->channel];
        steps[joint] = shared_servo_is_past_rest(motor, position)
                           ? motor->depth[0]
                           : wiring_from_device(motor, position);
    }
}

// Keeps the first reason.
static void note(Error *kept, const char *what)
{
    if (kept->kind == ERROR_NONE)
        error_record(kept, ERROR_FAILED, "%s", what);
}

static int joint_on(const BoardDevice *self, int channel)
{
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        if (is_own(self, joint) && self->wiring->motors[joint].channel == channel)
            return joint;
    return 0;
}

static const char DRIVER_FAULT[] =
    "a motor driver reports a fault; let it cool, and check its motor's wires and its current";

// Records why the board has stopped, unless the host stopped it.
static void note_state(BoardDevice *self, const BoardStatus *status)
{
    static const struct {
        const char *what;
        bool loses_positions;
    } STATES[] = {
        [BOARD_UNCONFIGURED] =
            {"it was reset; check that no motor or servo takes its power from the board", true},
        [BOARD_POSITIONS_UNSET] = {"it did not take its positions", false},
        [BOARD_STOPPED_BY_HOST] = {"it was told to stop", false},
        [BOARD_EMERGENCY_STOP] = {EMERGENCY_STOP_IS_OPEN, false},
        [BOARD_DRIVER_FAULT] = {DRIVER_FAULT, true},
        [BOARD_MISSED_HOME] = {"missed its home sensor; test the motor to see that it moves, and "
                               "the inputs to see that the sensor changes",
                               true},
        [BOARD_HOST_SILENT] = {"it heard nothing from the host for 250 ms; end other busy "
                               "programs, and have the doctor check the real-time rights",
                               false},
        [BOARD_LATE] = {"it fell out of step with the other devices", false},
        [BOARD_BAD_REQUEST] = {"it refused a request", true},
    };
    const int state = status->state <= BOARD_BAD_REQUEST ? status->state : BOARD_BAD_REQUEST;
    if (state == BOARD_READY)
        return;
    // The host's stop may have dropped the first positions.
    if (self->is_stopped && (state == BOARD_STOPPED_BY_HOST || state == BOARD_POSITIONS_UNSET))
        return;
    Error what;
    error_record(&what, ERROR_FAILED, "%s", STATES[state].what);
    if (state == BOARD_MISSED_HOME)
        error_record(&what, ERROR_FAILED, "%s %s", joint_name(joint_on(self, status->culprit)).text,
                     STATES[state].what);
    if (STATES[state].loses_positions)
        note(&self->device.status.positions_lost, what.message);
    if (self->has_positions)
        note(&self->device.status.fault, what.message);
}

// A board's state keeps only its first reason to stop, and an idle board has none. The inputs also
// show an emergency stop that came after another stop, or before the first motion.
static void note_inputs(BoardDevice *self, const BoardStatus *status)
{
    DeviceStatus *own = &self->device.status;
    own->emergency_stop_is_open = status->active & self->setup.config.emergency_stop;
    own->driver_has_fault = status->active & self->setup.config.fault;
    own->start_is_pressed = status->active & self->setup.start;
    own->active_homes = 0;
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        const RigMotor *motor = &self->wiring->motors[joint];
        if (is_own(self, joint) && motor->pins[PIN_HOME].line &&
            status->active >> self->setup.config.channels[motor->channel].home_pin & 1)
            own->active_homes |= 1U << joint;
    }
    own->has_seen_emergency_stop |= own->emergency_stop_is_open;
    own->has_seen_emergency_stop |= status->state == BOARD_EMERGENCY_STOP;
    if (own->driver_has_fault)
        note(&own->positions_lost, DRIVER_FAULT);
}

static void note_reading(BoardDevice *self, const AnalogueReading *reading)
{
    DeviceStatus *own = &self->device.status;
    if (self->setup.start && __builtin_ctz(self->setup.start) == reading->input)
        own->start_level = reading->level;
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        const int channel = self->wiring->motors[joint].channel;
        if (is_own(self, joint) && self->setup.config.channels[channel].home_pin == reading->input)
            own->home_levels[joint] = reading->level;
    }
}

static void take_status(void *context, const BoardStatus *status)
{
    BoardDevice *self = context;
    DeviceStatus *own = &self->device.status;
    if (!is_acknowledged(self, self->configure_request))
        return;
    if (!self->connected_ns) {
        self->connected_ns = self->now_ns + SETTLE_INPUTS_NS;
        if (status->state != BOARD_POSITIONS_UNSET)
            note(&own->fault, "it did not take its pins; check that model and the pins in the rig "
                              "file are this board's");
    }
    if (status->state == BOARD_UNCONFIGURED) { // nothing else in this status is of use
        note_state(self, status);
        return;
    }
    note_inputs(self, status);
    if (status->flags & STATUS_HAS_READING)
        note_reading(self, &status->reading);
    if (!is_acknowledged(self, self->positions_request)) // the rest is about to be out of date
        return;
    note_state(self, status);
    if (status->flags & STATUS_CUT_SHORT && status->state != BOARD_EMERGENCY_STOP)
        note(&own->positions_lost, "its motors were halted without a ramp");
    if (!self->is_stopped)
        stream_note_status(&self->stream, status);
    if (status->state == BOARD_READY) {
        const int64_t made_ns = sync_time_of(&self->link.sync, status->now);
        own->confirmed_ns = made_ns < self->now_ns ? made_ns : self->now_ns;
    } else if (status->flags & STATUS_HAS_POSITIONS) {
        read_positions(self, status, own->steps);
    }
}

static bool are_signals_sent(const BoardDevice *self)
{
    return self->signals == self->sent_signals && !self->must_resend_signals;
}

static void update_signals(BoardDevice *self)
{
    if (are_signals_sent(self))
        return;
    if (!is_acknowledged(self, self->signals_request))
        return;
    self->signals_request =
        link_send(&self->link, &(Message){.type = MESSAGE_SIGNAL, .signals = self->signals});
    self->sent_signals = self->signals;
    self->must_resend_signals = false;
}

static bool is_busy(const BoardDevice *self)
{
    const BoardStatus *status = &self->link.status;
    if (self->device.status.is_lost)
        return false;
    if (self->link.stopping)
        return true;
    if (!is_acknowledged(self, self->positions_request))
        return true;
    if (!are_signals_sent(self))
        return true;
    if (!is_acknowledged(self, self->signals_request))
        return true;
    return status->state != BOARD_READY && status->flags & STATUS_MOVING;
}

// Brings the status up to date after a request, or after news from the board.
static void summarise(BoardDevice *self)
{
    self->device.status.is_busy = is_busy(self);
    self->device.status.unacknowledged = stream_unacknowledged(&self->stream);
}

static void service(Device *device, int64_t now_ns)
{
    BoardDevice *self = (BoardDevice *)device;
    DeviceStatus *own = &device->status;
    self->now_ns = now_ns;
    update_signals(self);
    if (!link_service(&self->link, now_ns) && !own->is_lost) {
        Error what;
        error_record(&what, ERROR_FAILED, "lost: %s; check its cable and its power",
                     self->link.lost.message);
        note(&own->fault, what.message);
        note(&own->positions_lost, what.message);
        own->is_lost = true;
    }
    own->is_connected = self->connected_ns && now_ns >= self->connected_ns;
    summarise(self);
}

static int64_t lead_ns(Device *device, const Batch *batch)
{
    const BoardDevice *self = (BoardDevice *)device;
    // On a wire, the drivers wake while the answer is on its way.
    const int64_t wake_ns = self->link.port->byte_ns ? 0 : WAKE_MS * NS_PER_MS;
    return link_lead_ns(&self->link, batch->count) + wake_ns;
}

static bool has_room(Device *device, const Batch *batch)
{
    return stream_has_room(&((BoardDevice *)device)->stream, batch);
}

static int64_t uncertainty_ns(Device *device, int64_t time_ns)
{
    return stream_uncertainty_ns(&((BoardDevice *)device)->stream, time_ns);
}

static void send(Device *device, const Batch *batch, Timing timing)
{
    BoardDevice *self = (BoardDevice *)device;
    if (self->is_stopped)
        return;
    stream_send(&self->stream, batch, timing);
    summarise(self);
}

static bool take_report(Device *device, DriverReport *report)
{
    BoardDevice *self = (BoardDevice *)device;
    const StreamedBatch *ended = stream_take_ended(&self->stream);
    if (!ended)
        return false;
    const BoardStatus *latest = &self->link.status;
    *report = (DriverReport){.start_ns = ended->start_ns, .end_ns = ended->end_ns};
    if (report->end_ns > self->now_ns)
        report->end_ns = self->now_ns;
    if (report->start_ns > report->end_ns)
        report->start_ns = report->end_ns;
    int32_t found[JOINT_COUNT] = {0};
    read_positions(self, latest, found);
    memcpy(report->steps, self->reported_steps, sizeof report->steps);
    EACH_SEGMENT (segment, &ended->batch)
        report->steps[segment->joint] =
            segment->seek == SEEK_NOTHING ? segment->target_steps : found[segment->joint];
    memcpy(self->reported_steps, report->steps, sizeof report->steps);
    if (latest->state == BOARD_READY)
        memcpy(device->status.steps, report->steps, sizeof report->steps);
    return true;
}

static void confirm(Device *device)
{
    link_ping(&((BoardDevice *)device)->link);
}

static bool has_signals(const BoardDevice *self)
{
    for (int signal = 0; signal < SIGNAL_COUNT; signal++)
        if (self->setup.signals[signal])
            return true;
    return false;
}

static void stop(Device *device, StopKind kind, int64_t at_ns)
{
    BoardDevice *self = (BoardDevice *)device;
    BoardStop request = {.kind = kind == STOP_AT_ONCE ? HALT_NOW : BRAKE_NOW};
    if (kind == STOP_BRAKE && at_ns > self->now_ns + NS_PER_MS)
        request = (BoardStop){BRAKE_AT_TICK, stream_tick_at(&self->stream, at_ns)};
    link_stop(&self->link, &request, self->now_ns);
    stream_clear(&self->stream);
    self->is_stopped = true;
    if (self->positions_request > self->link.queued)
        self->positions_request = 0;
    self->signals_request = 0;
    self->must_resend_signals = has_signals(self);
    summarise(self);
}

static void set_positions(Device *device, unsigned joints, const int32_t steps[JOINT_COUNT],
                          bool clears_stop)
{
    BoardDevice *self = (BoardDevice *)device;
    Message message = {.type = MESSAGE_SET_POSITIONS};
    message.positions.clears = clears_stop ? self->link.status.state : BOARD_READY;
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        const RigMotor *motor = &self->wiring->motors[joint];
        if (!is_own(self, joint))
            continue;
        // A joint that leaves its servo to its partner is at rest, as `steps` has it.
        if (joints >> joint & 1 || motor->is_shared)
            device->status.steps[joint] = self->reported_steps[joint] = steps[joint];
        if (!(joints >> joint & 1))
            continue;
        message.positions.channels |= (ChannelSet)(1U << motor->channel);
        message.positions.position[motor->channel] = wiring_to_device(motor, steps[joint]);
    }
    self->positions_request = link_send(&self->link, &message);
    self->has_positions = true;
    stream_clear(&self->stream);
    if (clears_stop && !device->status.is_lost) {
        device->status.fault = (Error){0};
        self->is_stopped = false;
        self->must_resend_signals |= self->signals != 0;
    }
    summarise(self);
}

static void set_signals(Device *device, unsigned signals)
{
    BoardDevice *self = (BoardDevice *)device;
    Port *port = self->link.port;
    if (port->switch_light)
        port->switch_light(port, signals >> SIGNAL_LIGHT & 1);
    self->signals = 0;
    for (int signal = 0; signal < SIGNAL_COUNT; signal++)
        if (signals >> signal & 1)
            self->signals |= self->setup.signals[signal];
    summarise(self);
}

static bool is_alive(Device *device)
{
    Port *port = ((BoardDevice *)device)->link.port;
    return port->is_alive(port);
}

static void free_device(Device *device)
{
    Port *port = ((BoardDevice *)device)->link.port;
    port->free(port);
    free(device);
}

static void send_setup(BoardDevice *self)
{
    const DeviceSetup *setup = &self->setup;
    self->configure_request =
        link_send(&self->link, &(Message){.type = MESSAGE_CONFIGURE, .config = setup->config});
    for (int sent = 0; sent < setup->pin_count;) {
        Message message = {.type = MESSAGE_PINS, .pins = {0}};
        while (message.pins.count < PINS_IN_MESSAGE && sent < setup->pin_count)
            message.pins.at[message.pins.count++] = setup->pins[sent++];
        self->configure_request = link_send(&self->link, &message);
    }
}

Device *board_device_new(const BoardLink *link, const Wiring *wiring, int index, Error *error)
{
    BoardDevice *self = memory_new(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->device = (Device){.service = service,
                            .lead_ns = lead_ns,
                            .has_room = has_room,
                            .uncertainty_ns = uncertainty_ns,
                            .send = send,
                            .take_report = take_report,
                            .confirm = confirm,
                            .stop = stop,
                            .set_positions = set_positions,
                            .set_signals = set_signals,
                            .is_alive = link->port->is_alive ? is_alive : NULL,
                            .free = free_device};
    self->wiring = self->stream.wiring = wiring;
    self->index = index;
    self->setup = requests_device_setup(wiring, index);
    self->link = *link;
    self->link.on_status = take_status;
    self->link.context = self;
    self->stream.link = &self->link;
    self->now_ns = link->serviced_ns;
    self->device.status.start_level = -1;
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        self->device.status.home_levels[joint] = -1;
    send_setup(self);
    return &self->device;
}

bool board_device_has_answered(const Device *device)
{
    return ((const BoardDevice *)device)->connected_ns != 0;
}
