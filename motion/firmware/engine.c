// Generates trapezoidal moves with a digital differential analyser (DDA).
//
// On each tick a move adds its acceleration to its speed, and its speed to a 32-bit fraction of a
// step. It steps when that fraction overflows. So the steps follow the integral of the speed to
// within a tick, and a tick costs two additions for each motor, with no multiplication or division.
// The host rounds the acceleration up and the engine counts the steps that remain, so a move ends
// exactly on its target. A servo's step is a microsecond of its pulse.
#include "motion/firmware/engine.h"

#include <stddef.h>

// A timed group may fall this far behind before it is out of step with other devices.
enum { LATE_TICKS = 3 * TICKS_PER_MS };

static int32_t position_of(const ActiveMove *active)
{
    return active->backwards ? active->move->target + active->remaining
                             : active->move->target - active->remaining;
}

int32_t engine_position(const Engine *engine, uint8_t channel)
{
    for (const ActiveMove *active = engine->active_moves;
         active < engine->active_moves + GROUP_MOVES; active++)
        if (active->move && active->move->channel == channel)
            return position_of(active);
    return engine->status.position[channel];
}

// Records where each move has got to, and frees its slot, so that no tick makes another step.
static void end_group(Engine *engine)
{
    for (ActiveMove *active = engine->active_moves; active < engine->active_moves + GROUP_MOVES;
         active++)
        if (active->move) {
            engine->status.position[active->move->channel] = position_of(active);
            active->move = NULL;
            active->is_live = false;
        }
    engine->running = 0;
    engine->has_news = true;
}

__attribute__((noinline)) void engine_halt(Engine *engine, BoardState reason)
{
    end_group(engine);
    engine->queued = 0;
    if (reason == BOARD_HOST_SILENT) // nobody is left to end a buzzer's tone
        engine->levels &= ~engine->signal_pins;
    if (engine->status.state == BOARD_READY)
        engine->status.state = (uint8_t)reason;
}

static void begin_group(Engine *engine, const BoardGroup *group)
{
    for (uint8_t i = 0; i < group->count; i++) {
        const BoardMove *move = &group->moves[i];
        const uint32_t ahead =
            (uint32_t)move->target - (uint32_t)engine->status.position[move->channel];
        const bool backwards = ahead > INT32_MAX;
        const uint32_t steps = backwards ? 0 - ahead : ahead;
        if (steps > UINT16_MAX) {
            engine_halt(engine, BOARD_BAD_REQUEST);
            return;
        }
        // Half a step to begin with centres the steps in the time.
        engine->active_moves[i] = (ActiveMove){.is_live = true,
                                               .fraction = UINT32_C(1) << 31,
                                               .remaining = (uint16_t)steps,
                                               .step = engine->pulse_pins[move->channel],
                                               .phase = DELAYED,
                                               .backwards = backwards,
                                               .later = move->delay,
                                               .move = move};
        engine->levels &= ~engine->dir_pins[move->channel];
        engine->levels |= backwards ? 0 : engine->dir_pins[move->channel];
    }
    engine->running = group->count;
    engine->started = engine->clock;
}

static bool is_home(const Engine *engine, const BoardMove *move)
{
    return engine->status.active & engine->home_pins[move->channel];
}

// Ends a move, and its group if it was the last. `as_sensed` is false if the home sensor is not as
// the move requires, which halts the engine.
static void end_move(Engine *engine, ActiveMove *active, bool as_sensed)
{
    active->is_live = false;
    if (!as_sensed) {
        engine->status.culprit = active->move->channel;
        engine_halt(engine, BOARD_MISSED_HOME);
    } else if (--engine->running == 0) {
        end_group(engine);
        engine->status.start = engine->started;
        engine->status.end = engine->clock;
        engine->status.done++;
        engine->wait = engine->queue[engine->first].settle;
        engine->first = (uint8_t)((engine->first + 1) % BOARD_QUEUE);
        engine->queued--;
    }
}

static bool has_found_sensor(const Engine *engine, const BoardMove *move)
{
    return move->sense == (is_home(engine, move) ? SENSE_UNTIL_HOME : SENSE_UNTIL_CLEAR);
}

// Returns whether the home sensor is as it must be when a move has gone its whole way.
static bool may_end_here(const Engine *engine, const BoardMove *move)
{
    if (move->sense == SENSE_ENDS_HOME)
        return is_home(engine, move);
    return move->sense == SENSE_NOTHING;
}

// Refills a move's 16-bit count of ticks, from its next phase if need be. Returns false if the move
// has ended.
__attribute__((noinline)) static bool load_next_ticks(Engine *engine, ActiveMove *active)
{
    const BoardMove *move = active->move;
    while (active->later == 0 && ++active->phase < ENDED) {
        active->later = active->phase == CRUISING ? move->cruise : move->ramp;
        active->change = active->phase == SPEEDING_UP ? move->acceleration : 0;
        if (active->phase == SLOWING_DOWN) { // the mirror image of speeding up
            active->change = 0 - move->acceleration;
            active->speed += move->acceleration;
        }
    }
    if (has_found_sensor(engine, move)) {
        end_move(engine, active, true);
        return false;
    }
    if (active->phase == ENDED) {
        end_move(engine, active, may_end_here(engine, move));
        return false;
    }
    active->left = active->later > UINT16_MAX ? UINT16_MAX : (uint16_t)active->later;
    active->later -= active->left;
    return true;
}

// Advances a move by one tick. Returns whether it makes a step.
static inline bool run_move(Engine *engine, ActiveMove *active)
{
    if (!active->is_live)
        return false;
    if (active->left == 0 && !load_next_ticks(engine, active))
        return false;
    active->left--;
    active->speed += active->change;
    active->fraction += active->speed;
    if (active->fraction >= active->speed) // it did not overflow
        return false;
    if (!active->remaining)
        return false;
    active->remaining--;
    return true;
}

// A tick in which no group runs: it counts down the settling or the idle time, or starts a group.
__attribute__((noinline)) static void tick_at_rest(Engine *engine)
{
    const BoardGroup *group = &engine->queue[engine->first];
    if (engine->wait) {
        engine->wait--;
        return;
    }
    if (!engine->queued) {
        if (engine->idle && --engine->idle == 0)
            engine->levels &= ~engine->config.enable;
        return;
    }
    const int32_t late_ticks = group->timed ? (int32_t)(engine->clock - group->start) : 0;
    if (late_ticks > LATE_TICKS)
        engine_halt(engine, BOARD_LATE);
    else if (late_ticks >= 0)
        begin_group(engine, group);
}

PinSet engine_tick(Engine *engine)
{
    engine->clock++;
    if (engine->status.state == BOARD_READY && ++engine->silent >= SILENCE_MS * TICKS_PER_MS)
        engine_halt(engine, BOARD_HOST_SILENT);
    if (!engine->running) {
        tick_at_rest(engine);
        return 0;
    }
    PinSet steps = 0;
    for (ActiveMove *active = engine->active_moves; active < engine->active_moves + GROUP_MOVES;
         active++)
        if (run_move(engine, active))
            steps |= active->step;
    return steps;
}

__attribute__((noinline)) void engine_sample(Engine *engine, PinSet levels)
{
    const PinSet now = (levels ^ engine->config.inverted) & engine->config.inputs;
    // An input has changed once it differs from its state, and agrees with its last two samples.
    const PinSet changed =
        (now ^ engine->status.active) & ~((now ^ engine->samples[0]) | (now ^ engine->samples[1]));
    engine->samples[1] = engine->samples[0];
    engine->samples[0] = now;
    engine->status.active ^= changed;
    if (changed && !engine->running)
        engine->has_news = true;
    if (engine->status.state != BOARD_READY)
        return;
    for (ActiveMove *active = engine->active_moves;
         changed && active < engine->active_moves + GROUP_MOVES; active++)
        if (active->is_live && has_found_sensor(engine, active->move))
            end_move(engine, active, true);
    if (engine->status.active & engine->config.emergency_stop)
        engine_halt(engine, BOARD_EMERGENCY_STOP);
    else if (engine->status.active & engine->config.fault)
        engine_halt(engine, BOARD_DRIVER_FAULT);
}

void engine_skip(Engine *engine, uint32_t ticks)
{
    engine->clock += ticks;
    BoardGroup *group = &engine->queue[engine->first];
    if (!engine->running)
        return;
    if (!group->timed)
        return;
    group->start -= ticks; // so that it adds up how far the group is behind
    if ((int32_t)(engine->started - group->start) > LATE_TICKS)
        engine_halt(engine, BOARD_LATE);
}
