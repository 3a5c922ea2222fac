// Each move adds its speed to a fraction of a step, and steps when that overflows. A servo's step
// is a microsecond of its pulse.
#include "motion/firmware/engine.h"

#include <stddef.h>

// A timed group may fall this far behind before it is out of step with other devices.
enum { LATE_TICKS = 3 * TICKS_PER_MS };

static int32_t position_of(const Runner *runner)
{
    return runner->backwards ? runner->move->target + runner->remaining
                             : runner->move->target - runner->remaining;
}

int32_t engine_position(const Engine *engine, uint8_t channel)
{
    for (const Runner *runner = engine->runners; runner < engine->runners + GROUP_MOVES; runner++)
        if (runner->move && runner->move->channel == channel)
            return position_of(runner);
    return engine->status.position[channel];
}

static void end_group(Engine *engine)
{
    for (Runner *runner = engine->runners; runner < engine->runners + GROUP_MOVES; runner++)
        if (runner->move) {
            engine->status.position[runner->move->channel] = position_of(runner);
            runner->move = NULL;
            runner->is_live = false;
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
        engine->runners[i] = (Runner){.is_live = true,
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

static void end_move(Engine *engine, Runner *runner, bool as_sensed)
{
    runner->is_live = false;
    if (!as_sensed) {
        engine->status.culprit = runner->move->channel;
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

static bool has_found(const Engine *engine, const BoardMove *move)
{
    return move->sense == (is_home(engine, move) ? SENSE_UNTIL_HOME : SENSE_UNTIL_CLEAR);
}

// False if the move has ended.
__attribute__((noinline)) static bool next_stretch(Engine *engine, Runner *runner)
{
    const BoardMove *move = runner->move;
    while (runner->later == 0 && ++runner->phase < ENDED) {
        runner->later = runner->phase == CRUISING ? move->cruise : move->ramp;
        runner->change = runner->phase == SPEEDING_UP ? move->acceleration : 0;
        if (runner->phase == SLOWING_DOWN) { // the mirror image of speeding up
            runner->change = 0 - move->acceleration;
            runner->speed += move->acceleration;
        }
    }
    const bool found = has_found(engine, move);
    if (found || runner->phase == ENDED) {
        end_move(engine, runner,
                 found || move->sense == SENSE_NOTHING ||
                     (move->sense == SENSE_ENDS_HOME && is_home(engine, move)));
        return false;
    }
    runner->left = runner->later > UINT16_MAX ? UINT16_MAX : (uint16_t)runner->later;
    runner->later -= runner->left;
    return true;
}

static inline bool run_move(Engine *engine, Runner *runner)
{
    if (!runner->is_live || (runner->left == 0 && !next_stretch(engine, runner)))
        return false;
    runner->left--;
    runner->speed += runner->change;
    runner->fraction += runner->speed;
    if (runner->fraction >= runner->speed || !runner->remaining)
        return false;
    runner->remaining--;
    return true;
}

__attribute__((noinline)) static void rest(Engine *engine)
{
    const BoardGroup *group = &engine->queue[engine->first];
    if (engine->wait) {
        engine->wait--;
    } else if (!engine->queued) {
        if (engine->idle && --engine->idle == 0)
            engine->levels &= ~engine->config.enable;
    } else if (group->timed && (int32_t)(engine->clock - group->start) > LATE_TICKS) {
        engine_halt(engine, BOARD_LATE);
    } else if (!group->timed || (int32_t)(engine->clock - group->start) >= 0) {
        begin_group(engine, group);
    }
}

PinSet engine_tick(Engine *engine)
{
    engine->clock++;
    if (engine->status.state == BOARD_READY && ++engine->silent >= SILENCE_MS * TICKS_PER_MS)
        engine_halt(engine, BOARD_HOST_SILENT);
    if (!engine->running) {
        rest(engine);
        return 0;
    }
    PinSet steps = 0;
    for (Runner *runner = engine->runners; runner < engine->runners + GROUP_MOVES; runner++)
        if (run_move(engine, runner))
            steps |= runner->step;
    return steps;
}

__attribute__((noinline)) void engine_sample(Engine *engine, PinSet levels)
{
    const PinSet now = (levels ^ engine->config.inverted) & engine->config.inputs;
    const PinSet changed =
        (now ^ engine->status.active) & ~((now ^ engine->samples[0]) | (now ^ engine->samples[1]));
    engine->samples[1] = engine->samples[0];
    engine->samples[0] = now;
    engine->status.active ^= changed;
    if (changed && !engine->running)
        engine->has_news = true;
    if (engine->status.state != BOARD_READY)
        return;
    for (Runner *runner = engine->runners; changed && runner < engine->runners + GROUP_MOVES;
         runner++)
        if (runner->is_live && has_found(engine, runner->move))
            end_move(engine, runner, true);
    if (engine->status.active & engine->config.stop)
        engine_halt(engine, BOARD_EMERGENCY_STOP);
    else if (engine->status.active & engine->config.fault)
        engine_halt(engine, BOARD_DRIVER_FAULT);
}

void engine_skip(Engine *engine, uint32_t ticks)
{
    engine->clock += ticks;
    BoardGroup *group = &engine->queue[engine->first];
    if (!engine->running || !group->timed)
        return;
    group->start -= ticks; // so that it adds up how far the group is behind
    if ((int32_t)(engine->started - group->start) > LATE_TICKS)
        engine_halt(engine, BOARD_LATE);
}
