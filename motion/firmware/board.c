// Checks the host's requests, and carries out each exactly once.
#include "motion/firmware/board.h"

#include <string.h>

#ifdef __AVR__
#include "motion/firmware/uno/ticks.h"
#else
// Elsewhere the ticks run on the same thread.
static void ticks_hold(void)
{
}

static void ticks_release(void)
{
}
#endif

enum {
    WAKE_TICKS = 2 * TICKS_PER_MS, // that stepper drivers get between being enabled and a step
    SERVO_US_LEAST = 400,
    SERVO_US_MOST = 2600,
    POSITION_BITS = 30
};

void board_init(Board *board, uint8_t id, PinSet usable)
{
    memset(board, 0, sizeof *board);
    board->usable = usable;
    board->engine.status =
        (BoardStatus){.version = PROTOCOL_VERSION, .id = id, .state = BOARD_UNCONFIGURED};
}

static void halt(Engine *engine, BoardState reason)
{
    ticks_hold();
    engine_halt(engine, reason);
    ticks_release();
}

static PinSet pin_set(uint8_t pin)
{
    return pin < 32 ? (PinSet)1 << pin : 0;
}

static bool configure(Board *board, const BoardConfig *config)
{
    Engine *engine = &board->engine;
    if (engine->status.state != BOARD_UNCONFIGURED)
        return false;
    if ((config->outputs | config->inputs) & ~board->usable)
        return false;
    if (config->outputs & config->inputs)
        return false;
    if (config->enable & ~config->outputs)
        return false;
    engine->signal_pins = config->outputs & ~config->enable;
    for (uint8_t i = 0; i < BOARD_CHANNELS; i++) {
        const BoardChannel *channel = &config->channels[i];
        engine->signal_pins &= ~(pin_set(channel->pulse_pin) | pin_set(channel->dir_pin));
        engine->pulse_pins[i] =
            channel->kind == CHANNEL_STEPPER ? pin_set(channel->pulse_pin) & config->outputs : 0;
        engine->dir_pins[i] = pin_set(channel->dir_pin) & config->outputs;
        engine->home_pins[i] = pin_set(channel->home_pin);
    }
    ticks_hold();
    engine->config = *config;
    engine->levels = 0;
    engine->known_channels = 0;
    engine->status.state = BOARD_POSITIONS_UNSET;
    ticks_release();
    board->has_new_config = true;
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
    if (engine->status.active & engine->config.emergency_stop)
        return BOARD_EMERGENCY_STOP;
    if (engine->status.active & engine->config.fault)
        return BOARD_DRIVER_FAULT;
    return BOARD_READY;
}

// Takes the motors' positions from the host. This is the only way out of a stop. If the stop's
// cause is still there, or the host has not seen this stop, the board stays stopped.
static bool set_positions(Engine *engine, const BoardPositions *request)
{
    if (engine->status.state == BOARD_UNCONFIGURED)
        return false;
    if (engine->queued)
        return false;
    for (uint8_t channel = 0; channel < BOARD_CHANNELS; channel++) {
        if (!(request->channels >> channel & 1))
            continue;
        if (!is_in_range(engine, channel, request->position[channel]))
            return false;
    }
    ticks_hold();
    if (engine->status.state == request->clears)
        engine->status.state = (uint8_t)state_by_inputs(engine);
    const bool is_ready = engine->status.state == BOARD_READY;
    ticks_release();
    if (!is_ready) // a servo would go straight to its new position
        return true;
    for (uint8_t channel = 0; channel < BOARD_CHANNELS; channel++)
        if (request->channels >> channel & 1)
            engine->status.position[channel] = request->position[channel];
    engine->known_channels |= request->channels;
    return true;
}

// Queues a group. A board that is stopped takes a valid group and drops it.
static bool enqueue(Engine *engine, const BoardGroup *group)
{
    uint8_t moving = 0;
    for (const BoardMove *move = group->moves; move < group->moves + group->count; move++) {
        if (!is_in_range(engine, move->channel, move->target))
            return false;
        if (move->sense > SENSE_ENDS_HOME)
            return false;
        const uint8_t channel_bit = (uint8_t)(1 << move->channel);
        if (!(engine->known_channels & channel_bit))
            return false;
        if (moving & channel_bit)
            return false;
        moving |= channel_bit;
    }
    if (!moving)
        return false;
    ticks_hold();
    const bool has_room = engine->queued < BOARD_QUEUE;
    BoardGroup *slot = &engine->queue[(engine->first + engine->queued) % BOARD_QUEUE];
    ticks_release();
    if (!has_room)
        return false;
    *slot = *group; // too slow to do with the ticks held, which leave a free slot alone
    ticks_hold();
    if (engine->status.state == BOARD_READY) {
        if (engine->config.enable & ~engine->levels)
            engine->wait += WAKE_TICKS;
        engine->levels |= engine->config.enable;
        engine->idle = engine->config.idle_ticks;
        engine->queued++;
    }
    ticks_release();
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
    case MESSAGE_SET_POSITIONS:
        return set_positions(&board->engine, &message->positions);
    case MESSAGE_GROUP:
        return enqueue(&board->engine, &message->group);
    case MESSAGE_SIGNAL:
        return set_signals(&board->engine, message->signals);
    default:
        return message->type == MESSAGE_PING;
    }
}

void board_receive(Board *board, uint8_t byte)
{
    Engine *engine = &board->engine;
    const Message *message = &board->message;
    if (!frame_read(&board->reader, byte, &board->message))
        return;
    if (message->type == MESSAGE_STATUS)
        return;
    ticks_hold();
    engine->silent = 0;
    const uint32_t now = engine->clock;
    ticks_release();
    board->must_answer = true;
    // A stop is obeyed whatever its number, so that it never waits for a lost request.
    if (message->type == MESSAGE_STOP) {
        halt(engine, BOARD_STOPPED_BY_HOST);
        return;
    }
    if (message->type == MESSAGE_HELLO) {
        halt(engine, BOARD_UNCONFIGURED);
        engine->status.state = BOARD_UNCONFIGURED;
    } else if (message->number != (uint8_t)(board->last_number + 1)) {
        return; // a repeat is answered, but not carried out again
    } else if (!carry_out(board, message)) {
        halt(engine, BOARD_BAD_REQUEST);
        if (engine->status.state == BOARD_POSITIONS_UNSET)
            engine->status.state = BOARD_BAD_REQUEST;
    }
    board->last_number = message->number;
    engine->status.heard = now;
}

uint8_t board_answer(Board *board, uint8_t frame[FRAME_MAX])
{
    if (!board->must_answer && !board->engine.has_news)
        return 0;
    Message *message = &board->message;
    message->type = MESSAGE_STATUS;
    message->number = board->last_number;
    ticks_hold();
    message->status = board->engine.status;
    board->must_answer = board->engine.has_news = false;
    ticks_release();
    return frame_write(message, frame);
}

uint16_t board_servo_pulse(Board *board, uint8_t channel)
{
    if (board->engine.config.channels[channel].kind != CHANNEL_SERVO)
        return 0;
    if (!(board->engine.known_channels >> channel & 1))
        return 0;
    ticks_hold();
    const int32_t position = engine_position(&board->engine, channel);
    ticks_release();
    return (uint16_t)position;
}
