// Checks the host's requests, and carries out each exactly once.
#include "motion/firmware/board.h"

#include "motion/firmware/ticks.h"

#include <string.h>

enum { POSITION_BITS = 30 };

void board_init(Board *board, uint8_t id, const BoardHardware *hardware)
{
    memset(board, 0, sizeof *board);
    board->id = id;
    board->hardware = hardware;
    board->engine.state = BOARD_UNCONFIGURED;
}

static PinSet pin_set(uint8_t pin)
{
    return pin < 32 ? (PinSet)1 << pin : 0;
}

static bool shares_dir_pin(const BoardConfig *config, const BoardChannel *channel)
{
    for (const BoardChannel *other = config->channels; other < config->channels + BOARD_CHANNELS;
         other++)
        if (other != channel && other->kind == CHANNEL_STEPPER &&
            other->dir_pin == channel->dir_pin)
            return true;
    return false;
}

static void configure_motor(Engine *engine, const BoardConfig *config, uint8_t index)
{
    const BoardChannel *channel = &config->channels[index];
    EngineMotor *motor = &engine->motors[index];
    if (channel->kind == CHANNEL_UNUSED)
        return;
    engine->signal_pins &= ~(pin_set(channel->pulse_pin) | pin_set(channel->dir_pin));
    motor->step_pin = channel->kind == CHANNEL_STEPPER
                          ? (StepPins)(pin_set(channel->pulse_pin) & config->outputs)
                          : 0;
    motor->dir_pin = pin_set(channel->dir_pin) & config->outputs;
    motor->is_reversed = config->reversed >> index & 1;
    motor->shares_dir_pin = shares_dir_pin(config, channel);
}

static bool configure(Board *board, const BoardConfig *config)
{
    Engine *engine = &board->engine;
    if (engine->state != BOARD_UNCONFIGURED)
        return false;
    if (config->enable & ~config->outputs)
        return false;
    engine->signal_pins = config->outputs & ~config->enable;
    for (uint8_t i = 0; i < BOARD_CHANNELS; i++)
        configure_motor(engine, config, i);
    ticks_hold();
    engine->config = *config;
    engine->levels = 0;
    board->known_channels = 0;
    for (uint8_t i = 0; i < BOARD_CHANNELS; i++)
        engine->motors[i].position = 0; // which leaves a servo without pulses
    ticks_release();
    if (board->hardware && !board->hardware->configure(config))
        return false;
    engine->state = BOARD_POSITIONS_UNSET;
    return true;
}

static bool set_up_pins(const Board *board, const BoardPins *pins)
{
    if (board->engine.state != BOARD_POSITIONS_UNSET)
        return false;
    for (uint8_t i = 0; board->hardware && i < pins->count; i++)
        if (!board->hardware->set_up_pin(&pins->at[i]))
            return false;
    return true;
}

static bool is_in_range(const Engine *engine, uint8_t channel, int32_t position)
{
    if (channel >= BOARD_CHANNELS)
        return false;
    const uint8_t kind = engine->config.channels[channel].kind;
    const int32_t most = INT32_C(1) << POSITION_BITS;
    if (kind == CHANNEL_SERVO)
        return position >= SERVO_US_LEAST && position <= SERVO_US_MOST;
    if (kind == CHANNEL_STEPPER)
        return position > -most && position < most;
    return false;
}

static BoardState state_by_inputs(const Engine *engine)
{
    if (engine->active & engine->config.emergency_stop)
        return BOARD_EMERGENCY_STOP;
    if (engine->active & engine->config.fault)
        return BOARD_DRIVER_FAULT;
    return BOARD_READY;
}

// Takes the motors' positions from the host. This is the only way out of a stop. If the stop's
// cause is still there, or the host has not seen this stop, the board stays stopped.
static bool set_positions(Board *board, const BoardPositions *request)
{
    Engine *engine = &board->engine;
    if (engine->state == BOARD_UNCONFIGURED)
        return false;
    if (engine->pending)
        return false;
    for (uint8_t channel = 0; channel < BOARD_CHANNELS; channel++) {
        if (!(request->channels >> channel & 1))
            continue;
        if (!is_in_range(engine, channel, request->position[channel]))
            return false;
    }
    segment_queue_clear(&board->queue);
    board->done = 0;
    ticks_hold();
    if (engine->state == request->clears)
        engine->state = (uint8_t)state_by_inputs(engine);
    const bool is_ready = engine->state == BOARD_READY;
    if (is_ready) { // else a servo would go straight to its new position
        engine->is_stopping = engine->was_cut_short = false;
        for (uint8_t channel = 0; channel < BOARD_CHANNELS; channel++)
            if (request->channels >> channel & 1)
                engine->motors[channel].position = request->position[channel];
        board->known_channels |= request->channels;
    }
    ticks_release();
    return true;
}

static bool is_valid_profile(const SpeedProfile *profile)
{
    if (!profile->slices)
        return false;
    if (!profile->first)
        return false;
    if (!profile->change) // it would never come to rest
        return false;
    if (profile->top > SPEED_MOST)
        return false;
    return profile->first <= profile->top && profile->fall <= profile->top;
}

// Queues a segment. A board that is stopped takes a valid segment and drops it.
static bool enqueue(Board *board, const BoardSegment *segment)
{
    if (!is_in_range(&board->engine, segment->channel, segment->target))
        return false;
    if (!(board->known_channels >> segment->channel & 1))
        return false;
    if (segment->sense > SENSE_ENDS_HOME)
        return false;
    if (!is_valid_profile(&segment->profile))
        return false;
    if (board->engine.state != BOARD_READY)
        return true;
    if (board->queue.count == board->queue.complete) // it begins a batch
        board->has_sought = false;
    board->has_sought |= segment->sense == SENSE_UNTIL_HOME || segment->sense == SENSE_UNTIL_CLEAR;
    if (!segment_queue_add(&board->queue, segment))
        return false;
    segment_queue_release(&board->queue, &board->engine);
    return true;
}

static bool set_signals(Engine *engine, PinSet signals)
{
    if (signals & ~engine->signal_pins)
        return false;
    ticks_hold();
    engine->levels = (engine->levels & ~engine->signal_pins) | signals;
    ticks_release();
    return true;
}

// Returns false if the request is not valid.
static bool carry_out(Board *board, const Message *message)
{
    switch (message->type) {
    case MESSAGE_CONFIGURE:
        return configure(board, &message->config);
    case MESSAGE_PINS:
        return set_up_pins(board, &message->pins);
    case MESSAGE_SET_POSITIONS:
        return set_positions(board, &message->positions);
    case MESSAGE_SEGMENT:
        return enqueue(board, &message->segment);
    case MESSAGE_SIGNAL:
        return set_signals(&board->engine, message->signals);
    default:
        return message->type == MESSAGE_PING;
    }
}

static void stop(Engine *engine, const BoardStop *request)
{
    ticks_hold();
    const uint32_t ahead = request->tick - engine->time;
    const bool is_timed = request->kind == BRAKE_AT_TICK && ahead <= STOP_AHEAD_MS * TICKS_PER_MS;
    if (request->kind == HALT_NOW)
        engine_halt(engine, BOARD_STOPPED_BY_HOST);
    else
        engine_brake(engine, BOARD_STOPPED_BY_HOST, is_timed ? request->tick : engine->time);
    ticks_release();
}

static void start_afresh(Engine *engine)
{
    ticks_hold();
    engine_halt(engine, BOARD_UNCONFIGURED);
    engine->state = BOARD_UNCONFIGURED;
    engine->was_cut_short = false;
    ticks_release();
}

static void refuse(Engine *engine)
{
    ticks_hold();
    engine_brake(engine, BOARD_BAD_REQUEST, engine->time);
    if (engine->state == BOARD_POSITIONS_UNSET)
        engine->state = BOARD_BAD_REQUEST;
    ticks_release();
}

static void take_request(Board *board, const Message *message)
{
    Engine *engine = &board->engine;
    ticks_hold();
    engine->silent = 0;
    const uint32_t now = engine_clock(engine);
    ticks_release();
    board->must_answer = true;
    // A stop is obeyed whatever its number, so that it never waits for a lost request.
    if (message->type == MESSAGE_STOP) {
        stop(engine, &message->stop);
        return;
    }
    const uint8_t missing = (uint8_t)(message->number - board->last_number - 1);
    if (message->type == MESSAGE_HELLO) {
        start_afresh(engine);
    } else if (missing) { // it is a repeat, or out of turn: answered, but not carried out
        board->has_gap |= missing <= INT8_MAX;
        return;
    } else if (!carry_out(board, message)) {
        refuse(engine);
    }
    board->has_gap = false;
    board->last_number = message->number;
    board->heard = now;
}

void board_receive(Board *board, uint8_t byte)
{
    if (!frame_read(&board->reader, byte, &board->message))
        return;
    if (board->message.type != MESSAGE_STATUS)
        take_request(board, &board->message);
}

static void fill_status(Board *board, BoardStatus *status)
{
    Engine *engine = &board->engine;
    ticks_hold();
    engine->has_news = false;
    status->state = engine->state;
    status->culprit = engine->culprit;
    status->now = engine_clock(engine);
    status->active = engine->active;
    const bool is_moving = engine->pending;
    status->flags = engine->was_cut_short ? STATUS_CUT_SHORT : 0;
    if (board->has_reading && !is_moving) { // in motion, the wire has no time for it
        status->flags |= STATUS_HAS_READING;
        status->reading = board->reading;
        board->has_reading = false;
    }
    ticks_release();
    status->version = PROTOCOL_VERSION;
    status->id = board->id;
    status->chip = board->hardware ? board->hardware->chip : CHIP_HOST;
    status->capacity = BOARD_QUEUE;
    status->done = board->done;
    status->heard = board->heard;
    status->start = board->start;
    status->end = board->end;
    if (board->has_gap)
        status->flags |= STATUS_GAP;
    if (is_moving) {
        status->flags |= STATUS_MOVING;
    } else if (status->state != BOARD_READY || board->has_sought) {
        status->flags |= STATUS_HAS_POSITIONS;
        status->position_count = config_channel_count(&engine->config);
        for (uint8_t channel = 0; channel < status->position_count; channel++)
            status->position[channel] = engine_position(engine, channel);
    }
}

void board_begin_answer(Board *board, FrameSender *sender)
{
    segment_queue_release(&board->queue, &board->engine); // those that were put off
    // Each batch gets a status of its own, with its times.
    const bool has_ended = segment_queue_take_ended(&board->queue, &board->start, &board->end);
    if (has_ended)
        board->done++;
    if (!has_ended && !board->must_answer && !board->engine.has_news)
        return;
    board->must_answer = false;
    Message *message = &board->message;
    message->type = MESSAGE_STATUS;
    message->number = board->last_number;
    fill_status(board, &message->status);
    frame_begin(sender, message);
}

uint8_t board_answer(Board *board, uint8_t frame[FRAME_MAX])
{
    FrameSender sender;
    sender.length = 0;
    board_begin_answer(board, &sender);
    return frame_finish(&sender, frame);
}

uint16_t board_servo_pulse(const Board *board, uint8_t channel)
{
    if (board->engine.config.channels[channel].kind != CHANNEL_SERVO)
        return 0;
    return (uint16_t)engine_position(&board->engine, channel);
}
