// The messages between the host and a motor board, and their frames. docs/reference/board-protocol.md is the
// reference. This folder is C11 that also builds for an 8-bit AVR.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    PROTOCOL_VERSION = 1,
    TICKS_PER_MS = 20,
    SILENCE_MS = 250,
    BOARD_CHANNELS = 8,
    BOARD_QUEUE = 2,
    GROUP_MOVES = 4,
    BOARD_PIN_NONE = 0xff,
    MESSAGE_MAX = 104,
    FRAME_MAX = 2 * (MESSAGE_MAX + 4) + 2,
};
#define BOARD_BAUD 115200

typedef uint32_t PinSet;

typedef enum {
    MESSAGE_HELLO,
    MESSAGE_CONFIGURE,
    MESSAGE_SET_POSITIONS,
    MESSAGE_GROUP,
    MESSAGE_PING,
    MESSAGE_STOP,
    MESSAGE_SIGNAL,
    MESSAGE_STATUS = 0x80
} MessageType;
typedef enum { CHANNEL_UNUSED, CHANNEL_STEPPER, CHANNEL_SERVO } ChannelKind;
typedef enum { SENSE_NOTHING, SENSE_UNTIL_HOME, SENSE_UNTIL_CLEAR, SENSE_ENDS_HOME } Sense;

// Any but the first is a reason why the board does not move.
typedef enum {
    BOARD_READY,
    BOARD_UNCONFIGURED,
    BOARD_POSITIONS_UNSET,
    BOARD_STOPPED_BY_HOST,
    BOARD_EMERGENCY_STOP,
    BOARD_DRIVER_FAULT,
    BOARD_MISSED_HOME,
    BOARD_HOST_SILENT,
    BOARD_LATE,
    BOARD_BAD_REQUEST,
} BoardState;

typedef struct {
    uint8_t kind, pulse_pin, dir_pin, home_pin;
} BoardChannel;

typedef struct {
    PinSet outputs, inputs, inverted;
    PinSet enable, stop, fault;
    uint32_t idle_ticks;
    BoardChannel channels[BOARD_CHANNELS];
} BoardConfig;

typedef struct {
    uint8_t channel, sense;
    int32_t target;
    uint32_t delay, ramp, cruise; // in ticks
    uint32_t acceleration; // in 2^-32 steps a tick, a tick
} BoardMove;

typedef struct {
    uint8_t timed;
    uint32_t start; // if timed
    uint32_t settle;
    uint8_t count;
    BoardMove moves[GROUP_MOVES];
} BoardGroup;

typedef struct {
    uint8_t clears; // the state that the host has seen; any other stop stays
    uint8_t channels; // as bits
    int32_t position[BOARD_CHANNELS];
} BoardPositions;

typedef struct {
    uint8_t version, id, state, culprit;
    uint8_t done; // groups, modulo 256
    uint32_t heard; // the tick at which the request arrived
    uint32_t start, end; // of the last group that is done
    PinSet active; // inputs
    int32_t position[BOARD_CHANNELS]; // after that group, or where it stopped
} BoardStatus;

typedef struct {
    uint8_t type;
    uint8_t number; // of the request; a status has that of the last one carried out
    union {
        BoardConfig config;
        BoardPositions place;
        BoardGroup group;
        PinSet signals; // those that are active
        BoardStatus status;
    };
} Message;

// Starts zeroed.
typedef struct {
    uint8_t length;
    bool escaped, spoilt;
    uint8_t bytes[MESSAGE_MAX + 4];
} FrameReader;

// Returns the frame's length.
uint8_t frame_write(const Message *message, uint8_t frame[FRAME_MAX]);
// True when the byte ends a whole, undamaged message.
bool frame_read(FrameReader *reader, uint8_t byte, Message *message);
