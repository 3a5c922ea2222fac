// Generates steps with a digital differential analyser (DDA).
//
// For each tick a motor adds its rate to a fraction of a step, and steps when that overflows. Once
// in each slice it takes its next speed from the profile that the host has worked out, and does the
// additions for the whole slice. That is much quicker on an AVR, which has 800 cycles for a tick.
// The host rounds the speeds up and the engine counts the steps that remain, so a segment ends
// exactly on its target. A servo's step is a microsecond of its pulse.
//
// Braking leaves out more and more ticks, which slows all motors alike and keeps them on their
// path.
#include "motion/firmware/engine.h"

#include <string.h>

enum {
    LAG_TICKS_MOST = 3 * TICKS_PER_MS, // before a device is out of step with the others
    // Segments begin and end with slices, so two that only touch may overlap by a few of them.
    DIRECTION_WAIT_TICKS = 5 * TICKS_PER_MS,
    CATCH_UP_EVERY = 64, // ticks
    WAKE_TICKS = WAKE_MS * TICKS_PER_MS,
    SILENCE_SLICES = SILENCE_MS * TICKS_PER_MS / SLICE_TICKS,
    TIMERS_SLOT = SLICE_TICKS - 1,
};
_Static_assert((int)BOARD_CHANNELS < SLICE_TICKS, "each channel and the timers have a slot");

#define EACH_MOTOR(motor, engine)                                                                  \
    for (EngineMotor * (motor) = (engine)->motors; (motor) < (engine)->motors + BOARD_CHANNELS;    \
         (motor)++)
// Keeps work out of the tick itself, which would otherwise save more registers every time.
#define OUT_OF_LINE __attribute__((noinline))

static bool is_before(uint32_t tick, uint32_t other)
{
    return tick - other > INT32_MAX;
}

// Returns the steps of a motor's segment that come after this tick.
static inline uint16_t steps_left(const Engine *engine, const EngineMotor *motor)
{
    if (!motor->planned)
        return motor->remaining;
    const uint8_t ticks = (uint8_t)(engine->time - motor->slice_time + 1);
    const uint16_t first = (uint16_t)(motor->fraction - motor->rate * SLICE_TICKS);
    const uint8_t made = (uint8_t)((first + (uint32_t)motor->rate * ticks) >> 16);
    return (uint16_t)(motor->remaining - (made < motor->planned ? made : motor->planned));
}

static inline int32_t position_of(const Engine *engine, const EngineMotor *motor)
{
    const uint16_t left = steps_left(engine, motor);
    return motor->backwards ? motor->position + left : motor->position - left;
}

int32_t engine_position(const Engine *engine, uint8_t channel)
{
    return position_of(engine, &engine->motors[channel]);
}

// Takes back the last so many steps of a motor's slice, or all that are still due.
OUT_OF_LINE static void unplan_steps(Engine *engine, const EngineMotor *motor, uint8_t count)
{
    StepPins *first = &engine->due[motor->slice_time % SLICE_TICKS];
    for (StepPins *due = first + SLICE_TICKS; count && due > first;) {
        due--;
        if (*due & motor->step_pin)
            count--;
        *due &= (StepPins)~motor->step_pin;
    }
}

// The caller takes back the motor's steps that are due.
OUT_OF_LINE static void come_to_rest(const Engine *engine, EngineMotor *motor)
{
    if (motor->remaining)
        motor->position = position_of(engine, motor);
    motor->remaining = motor->planned = 0;
    motor->phase = MOTOR_AT_REST;
}

static void forget_lag(Engine *engine)
{
    engine->time += engine->lag;
    engine->lag = 0;
}

// Drops every segment, so that no tick makes another step.
OUT_OF_LINE static void drop_segments(Engine *engine)
{
    EACH_MOTOR (motor, engine) {
        come_to_rest(engine, motor);
        motor->first = NULL;
    }
    memset(engine->due, 0, sizeof engine->due);
    engine->pending = engine->running = 0;
    engine->is_stopping = false;
    forget_lag(engine);
    engine->has_news = true;
}

OUT_OF_LINE void engine_halt(Engine *engine, BoardState reason)
{
    EACH_MOTOR (motor, engine)
        if (motor->step_pin && steps_left(engine, motor))
            engine->was_cut_short = true;
    if (engine->state == BOARD_READY || engine->is_stopping)
        engine->state = (uint8_t)reason;
    drop_segments(engine);
}

OUT_OF_LINE void engine_brake(Engine *engine, BoardState reason, uint32_t tick)
{
    if (engine->state != BOARD_READY)
        return;
    engine->state = (uint8_t)reason;
    engine->stop_time = is_before(engine->time, tick) ? tick : engine->time + 1;
    engine->braked = 0;
    engine->held_back = 0;
    engine->is_stopping = engine->pending != 0;
    engine->has_news = true;
}

// Returns whether the motion's clock moves on in this tick of a stop. In the kth of 256 parts of
// the braking time, k(k + 1) of every 65536 ticks are left out.
OUT_OF_LINE static bool brake_allows_tick(Engine *engine)
{
    if (is_before(engine->time + 1, engine->stop_time))
        return true;
    engine->braked += engine->config.brake_pace;
    const bool is_over = engine->braked < engine->config.brake_pace; // it overflowed
    if (is_over || !engine->config.brake_pace) {
        drop_segments(engine);
        return false;
    }
    const uint8_t part = (uint8_t)(engine->braked >> 24);
    const uint16_t share = (uint16_t)((unsigned)part * part + part);
    engine->held_back = (uint16_t)(engine->held_back + share);
    return engine->held_back >= share;
}

bool engine_admit(Engine *engine, uint32_t start, uint8_t flags)
{
    if (engine->state != BOARD_READY)
        return false;
    if (!(flags & SEGMENT_FOLLOWS) && !engine->pending)
        forget_lag(engine);
    engine->may_lag = flags & SEGMENT_MAY_BE_PUT_OFF;
    if (engine->config.enable & ~engine->levels)
        engine->waking = WAKE_TICKS / SLICE_TICKS + 2;
    const uint32_t latest = start - (engine->waking ? WAKE_TICKS : 1);
    if (!engine->may_lag && is_before(latest, engine_clock(engine))) {
        engine_brake(engine, BOARD_LATE, engine->time);
        return false;
    }
    if (is_before(latest, engine->time)) {
        if (engine->pending)
            return false;
        engine->lag += engine->time - latest;
        engine->time = latest;
    }
    engine->levels |= engine->config.enable;
    engine->idle = engine->config.idle_ticks;
    return true;
}

void engine_add(Engine *engine, QueuedSegment *queued)
{
    EngineMotor *motor = &engine->motors[queued->segment.channel];
    queued->next = NULL;
    if (motor->first)
        motor->last->next = queued;
    else
        motor->first = queued;
    motor->last = queued;
    engine->pending++;
}

OUT_OF_LINE static bool is_home(const Engine *engine, const EngineMotor *motor)
{
    const uint8_t input = engine->config.channels[motor->first->segment.channel].home_pin;
    return input < 32 && engine->active >> input & 1;
}

static bool has_found_sensor(const Engine *engine, const EngineMotor *motor)
{
    const uint8_t sense = motor->first->segment.sense;
    if (sense == SENSE_UNTIL_HOME)
        return is_home(engine, motor);
    if (sense == SENSE_UNTIL_CLEAR)
        return !is_home(engine, motor);
    return false;
}

OUT_OF_LINE static void end_segment(Engine *engine, EngineMotor *motor)
{
    QueuedSegment *queued = motor->first;
    const uint8_t flags = queued->segment.flags;
    queued->result.start = queued->segment.start;
    queued->result.end = engine_clock(engine);
    queued->result.flags = flags;
    queued->has_ended = true;
    if (motor->planned)
        unplan_steps(engine, motor, motor->planned);
    come_to_rest(engine, motor);
    motor->first = queued->next;
    engine->running--;
    engine->pending--;
}

// Returns whether the home sensor is as it must be when a segment has gone its whole way.
static bool may_end_here(const Engine *engine, const EngineMotor *motor)
{
    if (motor->first->segment.sense == SENSE_ENDS_HOME)
        return is_home(engine, motor);
    return motor->first->segment.sense == SENSE_NOTHING;
}

// Ends a segment whose profile is used up.
OUT_OF_LINE static void finish_segment(Engine *engine, EngineMotor *motor)
{
    if (motor->remaining) { // the host thought that the motor was elsewhere
        engine_halt(engine, BOARD_BAD_REQUEST);
        return;
    }
    if (!may_end_here(engine, motor)) {
        engine->culprit = motor->first->segment.channel;
        engine_halt(engine, BOARD_MISSED_HOME);
        return;
    }
    end_segment(engine, motor);
}

// The rate is the speed's upper half. The lower halves are added up and carried into it.
static inline void set_speed(EngineMotor *motor, uint32_t speed)
{
    motor->speed = speed;
    speed += motor->rounding;
    motor->rate = (uint16_t)(speed >> 16);
    motor->rounding = (uint16_t)speed;
}

OUT_OF_LINE static bool is_dir_pin_in_use(const Engine *engine, const EngineMotor *own)
{
    for (const EngineMotor *motor = engine->motors; motor < engine->motors + BOARD_CHANNELS;
         motor++)
        if (motor->remaining && motor->dir_pin == own->dir_pin)
            return true;
    return false;
}

// Sets the direction pin for a motor's next segment. Returns false if the segment must wait, since
// another motor on that pin still goes the other way. A long wait is the host's fault.
static inline bool set_direction(Engine *engine, const EngineMotor *motor, bool backwards)
{
    const bool is_active = engine->levels & motor->dir_pin;
    if (is_active == (backwards == motor->is_reversed))
        return true;
    if (motor->shares_dir_pin && is_dir_pin_in_use(engine, motor)) {
        if (engine->time - motor->first->segment.start > DIRECTION_WAIT_TICKS)
            engine_halt(engine, BOARD_BAD_REQUEST);
        return false;
    }
    engine->levels ^= motor->dir_pin;
    return true;
}

OUT_OF_LINE static void begin_segment(Engine *engine, EngineMotor *motor)
{
    BoardSegment *segment = &motor->first->segment;
    if (engine->is_stopping && !is_before(segment->start, engine->stop_time))
        return;
    const uint32_t ahead = (uint32_t)segment->target - (uint32_t)motor->position;
    const bool backwards = ahead > INT32_MAX;
    const uint32_t steps = backwards ? 0 - ahead : ahead;
    if (steps > UINT16_MAX) {
        engine_halt(engine, BOARD_BAD_REQUEST);
        return;
    }
    if (steps && !set_direction(engine, motor, backwards))
        return;
    segment->start += engine->lag;
    engine->running++;
    motor->phase = MOTOR_RISING;
    motor->slices = segment->profile.slices;
    motor->position = segment->target;
    motor->remaining = (uint16_t)steps;
    motor->backwards = backwards;
    motor->rounding = UINT16_MAX;
    set_speed(motor, segment->profile.first);
    // Half a step to begin with centres the steps in the time. The direction changes in this tick,
    // so a fast start gets less.
    motor->fraction = motor->rate < 0x8000 ? 0x8000 : (uint16_t)~motor->rate;
    if (has_found_sensor(engine, motor))
        end_segment(engine, motor);
}

// Sets the speed of a motor's next slice, or 0 if there is none, where that may differ from the
// last.
OUT_OF_LINE static void change_speed(EngineMotor *motor)
{
    const SpeedProfile *profile = &motor->first->segment.profile;
    if (motor->phase == MOTOR_FALLING) {
        motor->speed = motor->speed > profile->change ? motor->speed - profile->change : 0;
    } else if (!motor->slices) {
        motor->phase = MOTOR_FALLING;
        motor->speed = profile->fall;
    } else if (profile->top - motor->speed > profile->change) {
        motor->speed += profile->change;
    } else {
        motor->phase = MOTOR_CRUISING;
        motor->speed = profile->top;
    }
}

// Works out the steps of the slice that begins with this tick.
OUT_OF_LINE static void plan_steps(Engine *engine, EngineMotor *motor)
{
    const uint16_t rate = motor->rate;
    const StepPins pin = motor->step_pin;
    uint16_t fraction = motor->fraction;
    motor->fraction = (uint16_t)(fraction + rate * SLICE_TICKS);
    const bool carries = motor->fraction < fraction;
    const uint8_t count = (uint8_t)(rate / (0x10000 / SLICE_TICKS) + carries);
    motor->planned = count;
    motor->slice_time = (uint8_t)engine->time;
    StepPins *due = &engine->due[motor->slice_time % SLICE_TICKS];
    if (pin && count)
        for (uint8_t tick = 0; tick < SLICE_TICKS; tick++) {
            fraction = (uint16_t)(fraction + rate);
            if (fraction < rate) // it overflowed
                due[tick] |= pin;
        }
    if (count > motor->remaining) {
        motor->planned = (uint8_t)motor->remaining;
        unplan_steps(engine, motor, (uint8_t)(count - motor->planned));
    }
}

// Counts the slice that has ended, and gives the motor its next speed. Returns false if its segment
// has none.
static inline bool continue_segment(EngineMotor *motor)
{
    motor->remaining = (uint16_t)(motor->remaining - motor->planned);
    motor->planned = 0;
    if (--motor->slices == 0 || motor->phase != MOTOR_CRUISING)
        change_speed(motor);
    set_speed(motor, motor->speed);
    return motor->speed != 0;
}

// Ends a motor's segment, if it has one, and begins the next if that is due. Returns whether it
// has.
OUT_OF_LINE static bool change_segment(Engine *engine, EngineMotor *motor)
{
    if (motor->phase != MOTOR_AT_REST)
        finish_segment(engine, motor);
    if (motor->first && !is_before(engine->time, motor->first->segment.start))
        begin_segment(engine, motor);
    return motor->phase != MOTOR_AT_REST;
}

// Gives a motor its steps for the slice that begins, from its segment or the next.
OUT_OF_LINE static void begin_slice(Engine *engine, EngineMotor *motor)
{
    const bool goes_on = motor->phase != MOTOR_AT_REST && continue_segment(motor);
    if (goes_on || change_segment(engine, motor))
        plan_steps(engine, motor);
}

// Counts one slice towards the host's silence, and the drivers' waking and switching off.
OUT_OF_LINE static void run_timers(Engine *engine)
{
    if (engine->waking)
        engine->waking--;
    if (engine->state == BOARD_READY && ++engine->silent >= SILENCE_SLICES) {
        engine_brake(engine, BOARD_HOST_SILENT, engine->time);
        engine->levels &= ~engine->signal_pins; // nobody is left to end a buzzer's tone
    }
    // A slice after the stop, every segment that was due before it has begun.
    if (engine->is_stopping && !engine->running &&
        is_before(engine->stop_time + SLICE_TICKS, engine->time))
        drop_segments(engine);
    if (engine->pending || !engine->idle)
        return;
    engine->idle = engine->idle > SLICE_TICKS ? engine->idle - SLICE_TICKS : 0;
    if (!engine->idle)
        engine->levels &= ~engine->config.enable;
}

static inline StepPins take_steps(StepPins *due)
{
    const StepPins steps = *due;
    *due = 0;
    return steps;
}

StepPins engine_tick(Engine *engine)
{
    if (engine->is_stopping && !brake_allows_tick(engine)) {
        engine->lag++;
        return 0;
    }
    const uint8_t slot = (uint8_t)++engine->time % SLICE_TICKS;
    const uint8_t channel = (uint8_t)(slot / 2 + slot % 2 * (SLICE_TICKS / 2)); // see channel_slot
    // These count as made, even if the engine halts in this tick.
    StepPins *due = &engine->due[slot];
    const StepPins steps = take_steps(due) | take_steps(due + SLICE_TICKS);
    if (slot == TIMERS_SLOT)
        run_timers(engine);
    if (channel >= BOARD_CHANNELS || !engine->motors[channel].first)
        return steps;
    begin_slice(engine, &engine->motors[channel]);
    return steps | take_steps(due);
}

OUT_OF_LINE void engine_sample(Engine *engine, PinSet levels)
{
    const PinSet now = (levels ^ engine->config.inverted) & engine->config.inputs;
    // An input has changed once it differs from its state, and agrees with its last two samples.
    const PinSet changed =
        (now ^ engine->active) & ~((now ^ engine->samples[0]) | (now ^ engine->samples[1]));
    engine->samples[1] = engine->samples[0];
    engine->samples[0] = now;
    if (!changed)
        return;
    engine->active ^= changed;
    if (!engine->running)
        engine->has_news = true;
    EACH_MOTOR (motor, engine)
        if (motor->phase != MOTOR_AT_REST && has_found_sensor(engine, motor))
            end_segment(engine, motor);
    if (engine->active & engine->config.emergency_stop)
        engine_halt(engine, BOARD_EMERGENCY_STOP);
    else if (engine->active & engine->config.fault)
        engine_halt(engine, BOARD_DRIVER_FAULT);
}

void engine_skip(Engine *engine, uint32_t ticks)
{
    if (!engine->pending) {
        engine->time += ticks;
        return;
    }
    engine->lag += ticks;
}

void engine_hold(Engine *engine)
{
    engine->lag += SLICE_TICKS;
    run_timers(engine);
}

static bool is_a_segment_due(Engine *engine)
{
    EACH_MOTOR (motor, engine)
        if (motor->first && !is_before(engine->time + 1, motor->first->segment.start))
            return true;
    return false;
}

bool engine_keep_in_step(Engine *engine)
{
    if (!engine->lag)
        return false;
    if (engine->may_lag)
        return false;
    if (engine->state != BOARD_READY)
        return false;
    const bool is_out_of_step = engine->lag > LAG_TICKS_MOST;
    if (is_out_of_step && engine->running) {
        engine_brake(engine, BOARD_LATE, engine->time);
        return false;
    }
    if (is_out_of_step && is_a_segment_due(engine)) {
        engine_halt(engine, BOARD_LATE);
        return false;
    }
    if (engine->running && engine->time % CATCH_UP_EVERY)
        return false;
    engine->lag--;
    return true;
}
