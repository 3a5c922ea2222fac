// The GPIO stepping thread. It runs the engine ahead to its next step, sleeps until that is due,
// and makes it. Between steps it reads the inputs and the host's requests: four times in a
// millisecond during motion, so that the emergency stop is debounced within 1 ms, and else twice.
//
// Another thread sets the servos. If that one is held up, the motion waits for it, or else a wrist
// would turn into a slide that has not moved yet.
#include "motion/drivers/gpio/stepping.h"

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "common/base/workers.h"
#include "motion/firmware/board.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>

enum { RING_BYTES = 2048, TICKS_PER_SAMPLE = 5, STACK_BYTES = 64 * 1024 };

static const int64_t TICK_NS = NS_PER_MS / TICKS_PER_MS;
static const int64_t PULSE_NS = 3000;

// A lock-free ring buffer, which one thread writes and one reads.
typedef struct {
    atomic_uint written, read;
    uint8_t bytes[RING_BYTES];
} ByteRing;

struct Stepping {
    SteppingPins pins;
    PinSet inactive;
    Board board;
    ByteRing to_board, to_host;
    atomic_int servo_us[BOARD_CHANNELS];
    int64_t taken_ns; // when the other thread last took those pulses
    _Atomic int64_t set_ns; // when it took those that the servos have
    // The first and the last change of a pulse since the servos were last up to date.
    int64_t first_change_ns, last_change_ns;
    atomic_int failure; // an errno
    atomic_bool closing;
    _Atomic int64_t heartbeat_ns;
    Lateness lateness;
    pthread_t thread;
};

static void ring_put(ByteRing *ring, const uint8_t *bytes, size_t count)
{
    unsigned written = atomic_load(&ring->written);
    for (size_t i = 0; i < count && written - atomic_load(&ring->read) < RING_BYTES; i++)
        ring->bytes[written++ % RING_BYTES] = bytes[i];
    atomic_store(&ring->written, written);
}

static bool ring_take(ByteRing *ring, uint8_t *byte)
{
    const unsigned read = atomic_load(&ring->read);
    if (read == atomic_load(&ring->written))
        return false;
    *byte = ring->bytes[read % RING_BYTES];
    atomic_store(&ring->read, read + 1);
    return true;
}

static void publish_servo_pulses(Stepping *self)
{
    bool has_changed = false;
    for (uint8_t channel = 0; channel < BOARD_CHANNELS; channel++) {
        const int pulse_us = board_servo_pulse(&self->board, channel);
        has_changed |= atomic_exchange(&self->servo_us[channel], pulse_us) != pulse_us;
    }
    if (!has_changed)
        return;
    const bool were_up_to_date = self->last_change_ns <= atomic_load(&self->set_ns);
    self->last_change_ns = clock_real_ns();
    if (were_up_to_date)
        self->first_change_ns = self->last_change_ns;
}

// Returns whether a servo is further behind than the rig's settling times allow for. Braking never
// waits, since the steppers would lose their positions.
static bool must_wait_for_servos(Stepping *self)
{
    const int64_t set_ns = atomic_load(&self->set_ns);
    if (self->last_change_ns <= set_ns)
        return false;
    if (!self->board.engine.pending)
        return false;
    if (self->board.engine.is_stopping)
        return false;
    const int64_t since_ns = self->first_change_ns > set_ns ? self->first_change_ns : set_ns;
    return clock_real_ns() - since_ns > self->pins.servo_delay_ms * NS_PER_MS;
}

// Samples the inputs, carries out the host's requests, and answers them.
static bool serve(Stepping *self)
{
    PinSet levels = 0;
    if (!self->pins.read(self->pins.context, &levels))
        return false;
    engine_sample(&self->board.engine, levels);
    for (uint8_t byte = 0; ring_take(&self->to_board, &byte);)
        board_receive(&self->board, byte);
    publish_servo_pulses(self);
    uint8_t frame[FRAME_MAX];
    ring_put(&self->to_host, frame, board_answer(&self->board, frame));
    return true;
}

static void note_lateness(Lateness *lateness, int64_t late_ns)
{
    int bin = 0;
    while (bin < LATENESS_BINS - 1 && late_ns >= INT64_C(1000) << bin)
        bin++;
    lateness->late_by[bin]++;
    lateness->worst_ns = late_ns > lateness->worst_ns ? late_ns : lateness->worst_ns;
}

static bool pulse(Stepping *self, PinSet levels, PinSet steps)
{
    if (!self->pins.write(self->pins.context, (levels | steps) ^ self->inactive))
        return false;
    for (const int64_t end_ns = clock_real_ns() + PULSE_NS; clock_real_ns() < end_ns;) {
    }
    return self->pins.write(self->pins.context, levels ^ self->inactive);
}

// Locks this thread's stack and data in memory, so that it never waits for a page.
static void lock_stack(Stepping *self)
{
    volatile char stack[STACK_BYTES];
    stack[0] = 0;
    // mlockall would pin the solver's tables too.
    self->lateness.is_locked =
        mlock((const char *)stack, sizeof stack) == 0 && mlock(self, sizeof *self) == 0;
}

// Runs the engine, and drives the pins, until the board is freed. Returns false if the pins fail.
static bool run_ticks(Stepping *self)
{
    Engine *engine = &self->board.engine;
    Clock clock;
    clock_init(&clock, false);
    PinSet written = 0; // the levels that the pins have, before inversion
    int64_t due_ns = clock_real_ns();
    int ticks_to_sample = TICKS_PER_SAMPLE;
    while (!atomic_load(&self->closing)) {
        PinSet steps = 0;
        if (must_wait_for_servos(self)) {
            engine_hold(engine);
            due_ns += SLICE_TICKS * TICK_NS;
            ticks_to_sample = 0;
        }
        for (bool has_output = false; !has_output && ticks_to_sample > 0;) {
            if (!engine_keep_in_step(engine)) {
                due_ns += TICK_NS;
                ticks_to_sample--;
            }
            steps = engine_tick(engine);
            has_output = steps || engine->levels != written;
        }
        clock_wait_until(&clock, due_ns);
        const int64_t late_ns = clock_real_ns() - due_ns;
        if (engine->levels != written) {
            written = engine->levels;
            if (!self->pins.write(self->pins.context, written ^ self->inactive))
                return false;
        }
        if (steps && !pulse(self, written, steps))
            return false;
        if (engine->running)
            note_lateness(&self->lateness, late_ns);
        // Lost time is never made up with a burst of steps, which would stall the motors.
        if (late_ns >= (steps ? TICK_NS : NS_PER_MS)) {
            engine_skip(engine, (uint32_t)(late_ns / TICK_NS));
            due_ns += late_ns / TICK_NS * TICK_NS;
        }
        if (ticks_to_sample > 0)
            continue;
        ticks_to_sample = engine->running ? TICKS_PER_SAMPLE : 2 * TICKS_PER_SAMPLE;
        if (!serve(self))
            return false;
        atomic_store(&self->heartbeat_ns, due_ns);
    }
    return true;
}

static void *run(void *context)
{
    Stepping *self = context;
    self->lateness.is_realtime = workers_make_realtime(REALTIME_PRIORITY_MOST);
    prctl(PR_SET_TIMERSLACK, 1);
    pthread_setname_np(pthread_self(), "stepping");
    lock_stack(self);
    if (!run_ticks(self))
        atomic_store(&self->failure, errno ? errno : EIO);
    // A Pi's outputs stay as they are after the process has gone.
    self->pins.write(self->pins.context, self->inactive);
    return NULL;
}

Stepping *stepping_start(const SteppingPins *pins, PinSet inactive, Error *error)
{
    Stepping *self = memory_new(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->pins = *pins;
    self->inactive = inactive;
    atomic_init(&self->heartbeat_ns, clock_real_ns());
    board_init(&self->board, 0, NULL);
    if (pthread_create(&self->thread, NULL, run, self) == 0)
        return self;
    error_record(error, ERROR_FAILED, "cannot start the GPIO thread");
    free(self);
    return NULL;
}

void stepping_free(Stepping *stepping, Lateness *lateness)
{
    if (!stepping)
        return;
    atomic_store(&stepping->closing, true);
    pthread_join(stepping->thread, NULL);
    if (lateness)
        *lateness = stepping->lateness;
    munlock(stepping, sizeof *stepping);
    free(stepping);
}

void stepping_send(Stepping *stepping, const uint8_t *bytes, size_t count)
{
    ring_put(&stepping->to_board, bytes, count);
}

int stepping_receive(Stepping *stepping, uint8_t *bytes, size_t room, Error *error)
{
    const int failure = atomic_load(&stepping->failure);
    if (failure) {
        error_record(error, ERROR_FAILED, "the GPIO lines failed: %s", strerror(failure));
        return -1;
    }
    size_t count = 0;
    while (count < room && ring_take(&stepping->to_host, &bytes[count]))
        count++;
    return (int)count;
}

void stepping_take_servo_pulses(Stepping *stepping, int pulses_us[BOARD_CHANNELS])
{
    stepping->taken_ns = clock_real_ns();
    for (int channel = 0; channel < BOARD_CHANNELS; channel++)
        pulses_us[channel] = atomic_load(&stepping->servo_us[channel]);
}

void stepping_note_servos_set(Stepping *stepping)
{
    atomic_store(&stepping->set_ns, stepping->taken_ns);
}

bool stepping_is_alive(Stepping *stepping)
{
    return clock_real_ns() - atomic_load(&stepping->heartbeat_ns) < NS_PER_SECOND;
}
