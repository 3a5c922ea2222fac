// Checks requests, and carries out each exactly once.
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
    WAKE_TICKS = 2 * TICKS_PER_MS,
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
    if (engine->status.state != BOARD_UNCONFIGURED ||
        (config->outputs | config->inputs) & ~board->usable || config->outputs & config->inputs ||
        config->enable & ~config->outputs)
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
    engine->placed = 0;
    engine->status.state = BOARD_POSITIONS_UNSET;
    ticks_release();
    board->has_new_config = true;
    return true;
}

static bool is_in_range(const Engine *engine, uint8_t channel, int32_t position)
{
    const uint8_t kind =
        channel < BOARD_CHANNELS ? engine->config.channels[channel].kind : CHANNEL_UNUSED;
    const int32_t most = INT32_C(1) << POSITION_BITS;
    return kind == CHANNEL_SERVO ? position >= SERVO_US_LEAST && position <= SERVO_US_MOST
                                 : kind == CHANNEL_STEPPER && position > -most && position < most;
}

// The one way out of a stop. If its cause is still there, the board stays stopped.
static bool place(Engine *engine, const BoardPositions *request)
{
    bool ok = engine->status.state != BOARD_UNCONFIGURED && !engine->queued;
    for (uint8_t channel = 0; channel < BOARD_CHANNELS; channel++)
        ok = ok && (!(request->channels >> channel & 1) ||
                    is_in_range(engine, channel, request->position[channel]));
    if (!ok)
        return false;
    ticks_hold();
    const PinSet active = engine->status.active;
    if (engine->status.state == request->clears)
        engine->status.state = active & engine->config.stop    ? BOARD_EMERGENCY_STOP
                               : active & engine->config.fault ? BOARD_DRIVER_FAULT
                                                               : BOARD_READY;
    const bool is_ready = engine->status.state == BOARD_READY;
    ticks_release();
    if (!is_ready) // a servo would go straight to its new position
        return true;
    for (uint8_t channel = 0; channel < BOARD_CHANNELS; channel++)
        if (request->channels >> channel & 1)
            engine->status.position[channel] = request->position[channel];
    engine->placed |= request->channels;
    return true;
}

static bool enqueue(Engine *engine, const BoardGroup *group)
{
    uint8_t moving = 0;
    for (const BoardMove *move = group->moves; move < group->moves + group->count; move++) {
        if (!is_in_range(engine, move->channel, move->target) || move->sense > SENSE_ENDS_HOME ||
            (moving | (uint8_t)~engine->placed) >> move->channel & 1)
            return false;
        moving |= (uint8_t)(1 << move->channel);
    }
    ticks_hold();
    const bool has_room = engine->queued < BOARD_QUEUE;
    BoardGroup *slot = &engine->queue[(engine->first + engine->queued) % BOARD_QUEUE];
    ticks_release();
    if (!has_room || !moving)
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

static bool show_signals(Engine *engine, PinSet signals)
{
    if (signals & ~engine->signal_pins)
        return false;
    ticks_hold();
    engine->levels = (engine->levels & ~engine->signal_pins) | signals;
    ticks_release();
    return true;
}

static bool carry_out(Board *board, const Message *message)
{
    switch (message->type) {
    case MESSAGE_CONFIGURE:
        return configure(board, &message->config);
    case MESSAGE_SET_POSITIONS:
        return place(&board->engine, &message->place);
    case MESSAGE_GROUP:
        return enqueue(&board->engine, &message->group);
    case MESSAGE_SIGNAL:
        return show_signals(&board->engine, message->signals);
    default:
        return message->type == MESSAGE_PING;
    }
}

void board_receive(Board *board, uint8_t byte)
{
    Engine *engine = &board->engine;
    const Message *message = &board->message;
    if (!frame_read(&board->reader, byte, &board->message) || message->type == MESSAGE_STATUS)
        return;
    ticks_hold();
    engine->silent = 0;
    const uint32_t now = engine->clock;
    ticks_release();
    board->must_answer = true;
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
    if (board->engine.config.channels[channel].kind != CHANNEL_SERVO ||
        !(board->engine.placed >> channel & 1))
        return 0;
    ticks_hold();
    const int32_t position = engine_position(&board->engine, channel);
    ticks_release();
    return (uint16_t)position;
}
