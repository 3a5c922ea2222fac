// Makes a Maestro act as a motor board. The firmware's engine runs here on the host and keeps the
// time, and the Maestro makes each move with a speed and an acceleration to match. The Maestro is
// polled all along for where its servos are, which also keeps its serial time-out from passing.
#include "motion/drivers/maestro/maestro_port.h"

#include "common/base/memory.h"
#include "common/rig/wiring.h"
#include "motion/drivers/maestro/commands.h"
#include "motion/firmware/board.h"

#include <math.h>
#include <string.h>

enum { POLL_MS = 5, ANSWER_MS = 100, ARRIVAL_MS = 100, LATE_MS = 3, DEBOUNCES = 3 };

static const int64_t TICK_NS = NS_PER_MS / TICKS_PER_MS;

typedef struct {
    int target_us; // as last sent; 0 for none
    int asked_us; // the target when the poll that is out was sent
    bool has_arrived;
    int64_t due_ns; // when it should have; 0 while it is under way
} MaestroServo;

typedef struct {
    Port port;
    Port *serial;
    const Clock *clock;
    Board board;
    int64_t ticked_ns, polled_ns;
    MaestroServo servos[BOARD_CHANNELS];
    PinSet sent_levels, known_outputs;
    PinSet asked; // the channels of the poll that is out
    size_t expected, received;
    uint8_t answers[(MAESTRO_CHANNELS + 1) * MAESTRO_ANSWER_BYTES];
    bool has_answered; // errors in its first answer are from before this program
    uint8_t frame[FRAME_MAX];
    size_t frame_length, frame_read;
} MaestroPort;

static bool is_servo(const MaestroPort *self, int channel)
{
    return self->board.engine.config.channels[channel].kind == CHANNEL_SERVO;
}

static int pin_of(const MaestroPort *self, int channel)
{
    return self->board.engine.config.channels[channel].pulse_pin;
}

// Returns the move that the channel is making, or NULL if it has none or is still in its delay.
static const BoardMove *move_under_way(const Engine *engine, int channel)
{
    for (int i = 0; i < GROUP_MOVES; i++) {
        const ActiveMove *active = &engine->active_moves[i];
        if (!active->is_live)
            continue;
        if (active->phase == DELAYED)
            continue;
        if (active->move->channel == channel)
            return active->move;
    }
    return NULL;
}

static bool have_all_arrived(const MaestroPort *self)
{
    for (const MaestroServo *servo = self->servos; servo < self->servos + BOARD_CHANNELS; servo++)
        if (servo->target_us && !servo->has_arrived)
            return false;
    return true;
}

// Runs the ticks that have fallen due, up to LATE_MS of them, and skips the rest. The next group
// must not start until every servo's pulse is where the last group left it.
static void run_engine(MaestroPort *self, int64_t now_ns)
{
    Engine *engine = &self->board.engine;
    const bool all_arrived = have_all_arrived(self);
    int64_t ticks = (now_ns - self->ticked_ns) / TICK_NS;
    self->ticked_ns += ticks * TICK_NS;
    for (int run = 0; ticks > 0 && run < LATE_MS * TICKS_PER_MS; run++, ticks--) {
        const bool could_start_group = !engine->running && engine->wait <= 1;
        if (could_start_group && !all_arrived)
            break;
        engine_tick(engine);
    }
    if (ticks > 0)
        engine_skip(engine, (uint32_t)ticks);
}

// Returns where the Maestro should take the channel, or 0 for nowhere. A servo with no move under
// way goes straight to where the engine has it. After a stop, that is what halts the servo.
static int target_of(MaestroPort *self, uint8_t channel, const BoardMove *move)
{
    if (!is_servo(self, channel))
        return 0;
    if (move)
        return move->target;
    return board_servo_pulse(&self->board, channel);
}

static void send_target(MaestroPort *self, uint8_t channel, int64_t now_ns, MaestroBatch *batch)
{
    const double ticks_per_second = 1000.0 * TICKS_PER_MS;
    MaestroServo *servo = &self->servos[channel];
    const BoardMove *move = move_under_way(&self->board.engine, channel);
    const int target_us = target_of(self, channel, move);
    if (target_us && target_us != servo->target_us) {
        // The speed that is gained in each tick, in microseconds a second.
        const double gain = move ? move->acceleration * 0x1p-32 * ticks_per_second : 0;
        maestro_move(batch, pin_of(self, channel), target_us, move ? gain * move->ramp : 0,
                     gain * ticks_per_second);
        *servo = (MaestroServo){0};
    }
    servo->target_us = target_us;
    if (move)
        servo->due_ns = 0;
    else if (!servo->due_ns)
        servo->due_ns = now_ns;
}

// Adds the commands for every servo and output that has changed.
static void send_changes(MaestroPort *self, int64_t now_ns, MaestroBatch *batch)
{
    const Engine *engine = &self->board.engine;
    for (uint8_t channel = 0; channel < BOARD_CHANNELS; channel++)
        send_target(self, channel, now_ns, batch);
    const PinSet levels = engine->levels ^ engine->config.inverted;
    const PinSet stale = ~self->known_outputs | (levels ^ self->sent_levels);
    for (PinSet pins = engine->signal_pins & stale; pins; pins &= pins - 1)
        maestro_set_output(batch, __builtin_ctz(pins), levels >> __builtin_ctz(pins) & 1);
    self->sent_levels = levels;
    self->known_outputs = engine->signal_pins;
}

// Asks for the inputs, the servos that have not yet arrived, and last the errors.
static void poll_maestro(MaestroPort *self, int64_t now_ns, MaestroBatch *batch)
{
    self->asked = self->board.engine.config.inputs;
    for (int channel = 0; channel < BOARD_CHANNELS; channel++) {
        MaestroServo *servo = &self->servos[channel];
        servo->asked_us = servo->has_arrived ? 0 : servo->target_us;
        self->asked |= servo->asked_us ? (PinSet)1 << pin_of(self, channel) : 0;
    }
    for (PinSet pins = self->asked; pins; pins &= pins - 1)
        maestro_ask_position(batch, __builtin_ctz(pins));
    maestro_ask_errors(batch);
    self->expected = (size_t)(__builtin_popcount(self->asked) + 1) * MAESTRO_ANSWER_BYTES;
    self->received = 0;
    self->polled_ns = now_ns;
}

static const uint8_t *answer_of(const MaestroPort *self, int pin)
{
    return &self->answers[MAESTRO_ANSWER_BYTES *
                          (size_t)__builtin_popcount(self->asked & (((PinSet)1 << pin) - 1))];
}

// Notes whether a servo that was polled has arrived. Fails if it is long overdue.
static bool check_arrival(MaestroPort *self, int channel, Error *error)
{
    MaestroServo *servo = &self->servos[channel];
    if (!servo->asked_us)
        return true;
    if (servo->asked_us != servo->target_us) // it has been sent elsewhere since
        return true;
    const double at_us = maestro_pulse_us(answer_of(self, pin_of(self, channel)));
    servo->has_arrived = fabs(at_us - servo->target_us) < 1;
    if (servo->has_arrived)
        return true;
    if (!servo->due_ns)
        return true;
    if (self->polled_ns <= servo->due_ns + ARRIVAL_MS * NS_PER_MS)
        return true;
    return FAIL(error, ERROR_FAILED,
                "channel %d is at %.0f microseconds instead of %d; check its mode, and its "
                "least and greatest pulse, in the Maestro's settings",
                pin_of(self, channel), at_us, servo->target_us);
}

// Gives the engine the inputs' levels, often enough to pass its debouncing.
static void sample_inputs(MaestroPort *self)
{
    Engine *engine = &self->board.engine;
    if (engine->config.inputs & ~self->asked) // they were configured after the poll was sent
        return;
    PinSet levels = 0;
    for (PinSet pins = engine->config.inputs; pins; pins &= pins - 1)
        if (maestro_is_high(answer_of(self, __builtin_ctz(pins))))
            levels |= pins & -pins;
    for (int i = 0; i < DEBOUNCES; i++)
        engine_sample(engine, levels);
}

static bool take_answers(MaestroPort *self, Error *error)
{
    if (self->has_answered && !maestro_check_errors(answer_of(self, MAESTRO_CHANNELS), error))
        return false;
    self->has_answered = true;
    self->expected = 0;
    for (int channel = 0; channel < BOARD_CHANNELS; channel++)
        if (!check_arrival(self, channel, error))
            return false;
    sample_inputs(self);
    return true;
}

static bool receive_answers(MaestroPort *self, int64_t now_ns, Error *error)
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
    if (now_ns < self->polled_ns + ANSWER_MS * NS_PER_MS)
        return true;
    return FAIL(error, ERROR_FAILED,
                "no Maestro answers on %s; use its command port, in the mode USB Dual Port",
                self->port.name);
}

static bool send_batch(MaestroPort *self, const MaestroBatch *batch, Error *error)
{
    if (!batch->count)
        return true;
    return self->serial->write(self->serial, batch->bytes, batch->count, error);
}

static bool is_poll_due(const MaestroPort *self, int64_t now_ns)
{
    if (self->expected)
        return false;
    return now_ns >= self->polled_ns + POLL_MS * NS_PER_MS;
}

// Takes the Maestro's answers, runs the engine, and sends what has changed.
static bool service(MaestroPort *self, Error *error)
{
    const int64_t now_ns = clock_now_ns(self->clock);
    MaestroBatch batch;
    batch.count = 0;
    self->board.has_new_config = false;
    if (!receive_answers(self, now_ns, error)) {
        // Try to halt the servos all the same, since their moves would go on without the host.
        engine_halt(&self->board.engine, BOARD_DRIVER_FAULT);
        send_changes(self, now_ns, &batch);
        send_batch(self, &batch, &(Error){0});
        return false;
    }
    run_engine(self, now_ns);
    send_changes(self, now_ns, &batch);
    if (is_poll_due(self, now_ns))
        poll_maestro(self, now_ns, &batch);
    return send_batch(self, &batch, error);
}

// Returns whether statuses must be held back: the end of a move is not reported before the Maestro
// has confirmed it.
static bool awaits_confirmation(const MaestroPort *self)
{
    if (!self->has_answered)
        return true;
    for (const MaestroServo *servo = self->servos; servo < self->servos + BOARD_CHANNELS; servo++) {
        const bool is_due = servo->target_us && servo->due_ns;
        if (is_due && !servo->has_arrived)
            return true;
    }
    return false;
}

static int read_bytes(Port *port, uint8_t *bytes, size_t room, Error *error)
{
    MaestroPort *self = (MaestroPort *)port;
    if (!service(self, error))
        return -1;
    if (self->frame_read == self->frame_length && !awaits_confirmation(self)) {
        self->frame_length = board_answer(&self->board, self->frame);
        self->frame_read = 0;
    }
    const size_t left = self->frame_length - self->frame_read;
    const size_t count = left < room ? left : room;
    memcpy(bytes, self->frame + self->frame_read, count);
    self->frame_read += count;
    return (int)count;
}

static bool write_bytes(Port *port, const uint8_t *bytes, size_t count, Error *error)
{
    MaestroPort *self = (MaestroPort *)port;
    for (size_t i = 0; i < count; i++)
        board_receive(&self->board, bytes[i]);
    return service(self, error);
}

static void free_port(Port *port)
{
    MaestroPort *self = (MaestroPort *)port;
    self->serial->free(self->serial);
    free(self);
}

Port *maestro_port_open(Port *serial, int id, const Clock *clock, Error *error)
{
    MaestroPort *self = memory_new(1, sizeof *self, error);
    if (!self) {
        serial->free(serial);
        return NULL;
    }
    self->port = (Port){.read = read_bytes, .write = write_bytes, .free = free_port};
    memcpy(self->port.name, serial->name, sizeof serial->name);
    self->serial = serial;
    self->clock = clock;
    self->ticked_ns = clock_now_ns(clock);
    self->polled_ns = self->ticked_ns - POLL_MS * NS_PER_MS;
    board_init(&self->board, (uint8_t)id, ((PinSet)1 << MAESTRO_CHANNELS) - 1);
    uint8_t stale[64]; // answers that an earlier program did not wait for
    while (serial->read(serial, stale, sizeof stale, error) > 0) {
    }
    return &self->port;
}
