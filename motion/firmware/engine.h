// The step generator, which runs queued groups a tick at a time. The same code runs in a board's
// timer interrupt, on the host's GPIO thread, and on the host for a Maestro.
#pragma once

#include "motion/firmware/protocol.h"

enum { DELAYED, SPEEDING_UP, CRUISING, SLOWING_DOWN, ENDED }; // a move's phases

// One move of the group that is running. A tick has 800 cycles on an Uno, so all that a tick
// usually needs is here, and as narrow as can be.
typedef struct {
    bool is_live; // it has not ended
    uint16_t left; // ticks until the next look at the phase
    uint32_t change, speed, fraction; // in 2^-32 steps
    uint16_t remaining; // steps
    PinSet step; // its step pin; none for a servo
    uint8_t phase;
    bool backwards;
    uint32_t later; // ticks of this phase after `left`
    const BoardMove *move; // NULL if this slot is not in use
} ActiveMove;

typedef struct {
    uint8_t running; // moves of the first group that have not ended
    uint8_t first, queued; // the ring of groups in `queue`
    bool has_news; // a group is done, the board has stopped, or at rest an input has changed
    uint16_t silent; // ticks since the host was last heard
    uint32_t clock; // ticks
    uint32_t wait; // ticks until a group may start
    uint32_t idle; // ticks until the drivers switch off
    uint32_t started; // the tick at which the running group began
    PinSet levels; // of direction, enable and signal pins, before inversion
    PinSet samples[2]; // the last two of the inputs, for debouncing
    uint8_t known_channels; // those whose position has been set, as bits
    BoardStatus status;
    ActiveMove active_moves[GROUP_MOVES];
    BoardConfig config;
    PinSet signal_pins; // the outputs that no motor has
    PinSet pulse_pins[BOARD_CHANNELS], dir_pins[BOARD_CHANNELS], home_pins[BOARD_CHANNELS];
    BoardGroup queue[BOARD_QUEUE];
} Engine;

// Advances by one tick, and returns the step pins to pulse. Direction levels change at least a tick
// before a step. It halts the engine if the host has been silent for SILENCE_MS.
PinSet engine_tick(Engine *engine);
// Takes the levels of all pins. An input counts once it has been the same three times. An emergency
// stop or a driver's fault then halts the engine at once, with no word from the host.
void engine_sample(Engine *engine, PinSet levels);
// Tells the engine of ticks in which it could not run. Motion is put off, never hurried. A timed
// group that falls too far behind halts the engine.
void engine_skip(Engine *engine, uint32_t ticks);
// Ends every move where it is, with no ramp, and empties the queue. The motors stay powered and
// keep holding. The first reason is kept as the board's state, which only the host can clear.
void engine_halt(Engine *engine, BoardState reason);
// Returns where a channel is now, also during a move: in steps, or a servo's microseconds.
int32_t engine_position(const Engine *engine, uint8_t channel);
