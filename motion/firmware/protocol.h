// The messages between the host and a motor board, and their frames.
// docs/reference/board-protocol.md is the reference. This folder is C11 that also builds for an
// 8-bit AVR.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    PROTOCOL_VERSION = 1,
    TICKS_PER_MS = 20, // a tick is a board's unit of time
    SILENCE_MS = 250, // a board that hears nothing from the host for this long stops itself
    BOARD_CHANNELS = 8,
    BOARD_QUEUE = 2,
    GROUP_MOVES = 4,
    BOARD_PIN_NONE = 0xff,
    MESSAGE_MAX = 104,
    FRAME_MAX = 2 * (MESSAGE_MAX + 4) + 2,
};
#define BOARD_BAUD 115200

// Bit n is pin n.
typedef uint32_t PinSet;

typedef enum {
    MESSAGE_HELLO,
    MESSAGE_CONFIGURE,
    MESSAGE_SET_POSITIONS, // "Place" in the reference
    MESSAGE_GROUP,
    MESSAGE_PING,
    MESSAGE_STOP,
    MESSAGE_SIGNAL,
    MESSAGE_STATUS = 0x80
} MessageType;
typedef enum { CHANNEL_UNUSED, CHANNEL_STEPPER, CHANNEL_SERVO } ChannelKind;
// What a move asks of its home sensor: nothing, to end the move once it is active or clear, or to
// be active at the move's end.
typedef enum { SENSE_NOTHING, SENSE_UNTIL_HOME, SENSE_UNTIL_CLEAR, SENSE_ENDS_HOME } Sense;

// A board moves only in BOARD_READY. Every other state is a reason why it does not.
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

// One motor. `pulse_pin` has a stepper's steps, or a servo's pulses.
typedef struct {
    uint8_t kind, pulse_pin, dir_pin, home_pin;
} BoardChannel;

// The body of MESSAGE_CONFIGURE: what each pin is for.
typedef struct {
    PinSet outputs, inputs, inverted;
    PinSet enable, emergency_stop, fault;
    uint32_t idle_ticks; // at rest, after which the stepper drivers switch off; 0 for never
    BoardChannel channels[BOARD_CHANNELS];
} BoardConfig;

// One motor's move. After its delay it speeds up for `ramp`, holds its speed for `cruise`, and
// slows down for `ramp`.
typedef struct {
    uint8_t channel, sense;
    int32_t target;
    uint32_t delay, ramp, cruise; // in ticks
    uint32_t acceleration; // in 2^-32 steps a tick, a tick
} BoardMove;

// The body of MESSAGE_GROUP: moves that are timed from one start.
typedef struct {
    uint8_t timed; // it starts at the tick `start`, in step with other devices
    uint32_t start;
    uint32_t settle; // ticks from its end until the next group may start
    uint8_t count;
    BoardMove moves[GROUP_MOVES];
} BoardGroup;

// The body of MESSAGE_SET_POSITIONS: where the motors are.
typedef struct {
    uint8_t clears; // the state that the host has seen; any other stop stays
    uint8_t channels; // as bits
    int32_t position[BOARD_CHANNELS];
} BoardPositions;

// The body of MESSAGE_STATUS, the only message that a board sends.
typedef struct {
    uint8_t version, id, state;
    uint8_t culprit; // the channel that missed its home sensor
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
        BoardPositions positions;
        BoardGroup group;
        PinSet signals; // those that are active
        BoardStatus status;
    };
} Message;

// The bytes so far of a frame that is arriving. It starts zeroed.
typedef struct {
    uint8_t length;
    bool escaped, is_damaged;
    uint8_t bytes[MESSAGE_MAX + 4];
} FrameReader;

// Encodes a message as a frame. Returns the frame's length.
uint8_t frame_write(const Message *message, uint8_t frame[FRAME_MAX]);
// Takes the next byte from the wire. Returns true, and fills `message`, when the byte ends a whole,
// undamaged frame.
bool frame_read(FrameReader *reader, uint8_t byte, Message *message);
