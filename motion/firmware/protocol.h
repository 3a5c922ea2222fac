// The messages between the host and a motor board, and their frames.
// docs/reference/board-protocol.md is the reference. This folder is C11 that also builds for an
// 8-bit AVR.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// A board's id and its protocol's version follow this text in a firmware image, a byte each.
#define IMAGE_MARK "fourfold id:"

// What a board runs on. The host's own GPIO thread has CHIP_HOST.
typedef enum { CHIP_HOST, CHIP_ATMEGA328P, CHIP_ATMEGA2560 } BoardChip;

// An ATmega328P has too little RAM for more. The host must follow a board of any size.
#if defined(__AVR_ATmega328P__)
enum { BOARD_CHANNELS = 8, BOARD_QUEUE = 24 };
#elif defined(__AVR__)
enum { BOARD_CHANNELS = 12, BOARD_QUEUE = 36 };
#else
enum { BOARD_CHANNELS = 12, BOARD_QUEUE = 24 };
#endif

enum {
    PROTOCOL_VERSION = 2,
    TICKS_PER_MS = 20, // a tick is a board's unit of time
    SLICE_TICKS = 16, // a motor keeps one speed for a slice of this many ticks
    SILENCE_MS = 250, // a board that hears nothing from the host for this long stops itself
    WAKE_MS = 2, // that stepper drivers get between being enabled and a step
    STOP_AHEAD_MS = 20, // how far ahead a stop may be timed
    SERVO_US_LEAST = 400,
    SERVO_US_MOST = 2600,
    PINS_IN_MESSAGE = 8,
    BOARD_PIN_NONE = 0xff,
    MESSAGE_MAX = 39 + 4 * BOARD_CHANNELS,
    FRAME_MAX = 2 * (MESSAGE_MAX + 4) + 2,
};
// The highest speed that a segment may have: almost a step in every tick.
#define SPEED_MOST UINT32_C(0xffff0000)
#define BOARD_BAUD 115200

// Bit n is output n, or input n. The host chooses these numbers, and MESSAGE_PINS says which of a
// board's pins each one is.
typedef uint32_t PinSet;
// Bit n is channel n.
typedef uint16_t ChannelSet;

// Returns the tick of each slice at which a channel changes its speed. The channels take turns, and
// the first eight leave a tick between them, so that no tick has much work.
static inline uint8_t channel_slot(uint8_t channel)
{
    return (uint8_t)(2 * channel % SLICE_TICKS + 2 * channel / SLICE_TICKS);
}

typedef enum {
    MESSAGE_HELLO,
    MESSAGE_CONFIGURE,
    MESSAGE_SET_POSITIONS, // "Place" in the reference
    MESSAGE_SEGMENT,
    MESSAGE_PING,
    MESSAGE_STOP,
    MESSAGE_SIGNAL,
    MESSAGE_PINS,
    MESSAGE_STATUS = 0x80
} MessageType;
typedef enum { CHANNEL_UNUSED, CHANNEL_STEPPER, CHANNEL_SERVO } ChannelKind;
// What a segment asks of its home sensor: nothing, to end the segment once it is active or clear,
// or to be active at the segment's end.
typedef enum { SENSE_NOTHING, SENSE_UNTIL_HOME, SENSE_UNTIL_CLEAR, SENSE_ENDS_HOME } Sense;

// A board starts segments only in BOARD_READY. Every other state is a reason why it does not.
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

// One motor's two outputs and its input. `pulse_pin` has a stepper's steps, or a servo's pulses. On
// an AVR it must be the channel's own number. Several steppers may have one `dir_pin`.
typedef struct {
    uint8_t kind, pulse_pin, dir_pin, home_pin;
} BoardChannel;

// The body of MESSAGE_CONFIGURE: what each output and input is for.
typedef struct {
    PinSet outputs, inputs;
    PinSet inverted; // the inputs that are active when low
    PinSet enable, emergency_stop, fault;
    uint32_t idle_ticks; // at rest, after which the stepper drivers switch off; 0 for never
    uint32_t brake_pace; // the share of the braking time that a tick is, in 2^-32; 0 for no ramp
    uint16_t servo_frame_us; // from one pulse of a servo to its next
    ChannelSet reversed; // the steppers that go forwards while their direction is not active
    BoardChannel channels[BOARD_CHANNELS];
} BoardConfig;

// A BoardPin's flags.
enum { WIRED_AS_OUTPUT = 1, WIRED_ACTIVE_LOW = 2, WIRED_WITH_PULL_UP = 4 };

// One pin of a board. Several pins may be the enable output.
typedef struct {
    uint8_t number; // as the Arduino software has it
    uint8_t index; // of the output or the input that it is
    uint8_t flags;
    uint16_t threshold; // the least reading at which an analogue input is high; else 0
} BoardPin;

// The body of MESSAGE_PINS.
typedef struct {
    uint8_t count;
    BoardPin at[PINS_IN_MESSAGE];
} BoardPins;

// What an analogue input reads, from 0 to 1023.
typedef struct {
    uint8_t input;
    uint16_t level;
} AnalogueReading;

// A motor's speed in each slice of a segment, in 2^-32 steps a tick. It begins at `first`, and
// rises by `change` in each slice, up to `top`. After `slices` slices it is set to `fall`, and then
// falls by `change` in each slice. The segment ends when no speed is left.
typedef struct {
    uint32_t first, top, fall, change, slices;
} SpeedProfile;

// A segment's flags. They count only in the last segment of a batch.
enum {
    SEGMENT_ENDS_BATCH = 1, // no segment of a batch runs until its last has arrived
    SEGMENT_MAY_BE_PUT_OFF = 2, // no other device counts on its times, so being late is no fault
    SEGMENT_FOLLOWS = 4, // the batch is put off by as much as the one before it
};

// The body of MESSAGE_SEGMENT: one motor's move from rest to rest.
typedef struct {
    uint8_t channel, sense, flags;
    int32_t target;
    uint32_t start; // the tick; its first slice is the channel's first from then on
    SpeedProfile profile;
} BoardSegment;

// The body of MESSAGE_SET_POSITIONS: where the motors are.
typedef struct {
    uint8_t clears; // the state that the host has seen; any other stop stays
    ChannelSet channels;
    int32_t position[BOARD_CHANNELS];
} BoardPositions;

typedef enum { BRAKE_NOW, BRAKE_AT_TICK, HALT_NOW } BoardStopKind;

// The body of MESSAGE_STOP.
typedef struct {
    uint8_t kind;
    uint32_t tick;
} BoardStop;

enum {
    STATUS_MOVING = 1, // it has segments to run, or is braking
    STATUS_CUT_SHORT = 2, // a stepper's pulses ended without a ramp, so it may have lost steps
    STATUS_GAP = 4, // a request came whose predecessor did not
    STATUS_HAS_POSITIONS = 8,
    STATUS_HAS_READING = 16,
};

// The body of MESSAGE_STATUS, the only message that a board sends. Every version of the protocol
// begins it with `version`, `id` and `state`. Of another version, only those are read.
typedef struct {
    uint8_t version, id, state;
    uint8_t flags;
    uint8_t culprit; // the channel that missed its home sensor
    uint8_t capacity; // of the queue, in segments
    uint8_t done; // batches since the positions were set, modulo 256
    uint32_t heard; // the tick at which the request arrived
    uint32_t now; // the tick at which this status was made
    uint32_t start, end; // the ticks of the last batch that is done
    PinSet active; // inputs
    uint8_t chip; // only in BOARD_UNCONFIGURED
    AnalogueReading reading; // only with STATUS_HAS_READING
    uint8_t position_count; // only with STATUS_HAS_POSITIONS, like the positions
    int32_t position[BOARD_CHANNELS];
} BoardStatus;

typedef struct {
    uint8_t type;
    uint8_t number; // of the request; a status has that of the last one carried out
    union {
        BoardConfig config;
        BoardPins pins;
        BoardPositions positions;
        BoardSegment segment;
        BoardStop stop;
        PinSet signals; // those that are active
        BoardStatus status;
    };
} Message;

// Returns how many channels there are up to the last that is in use.
uint8_t config_channel_count(const BoardConfig *config);

// The bytes so far of a frame that is arriving. It starts zeroed.
typedef struct {
    uint8_t length;
    bool escaped, is_damaged;
    uint8_t bytes[MESSAGE_MAX + 4];
} FrameReader;

// A frame that is being sent. Zeroed, it has nothing left to send.
typedef struct {
    uint8_t length; // of the message with its CRC; 0 once the frame has been sent
    uint8_t sent; // of those bytes
    bool has_begun, is_escaping;
    uint8_t bytes[MESSAGE_MAX + 4];
} FrameSender;

// Makes a message the frame to send.
void frame_begin(FrameSender *sender, const Message *message);
// Returns the frame's next byte for the wire. `length` must not be 0.
uint8_t frame_next_byte(FrameSender *sender);
// Writes all of the frame that is left to send. Returns how many bytes that is.
uint8_t frame_finish(FrameSender *sender, uint8_t frame[FRAME_MAX]);
// Encodes a message as a frame. Returns the frame's length.
uint8_t frame_write(const Message *message, uint8_t frame[FRAME_MAX]);
// Takes the next byte from the wire. Returns true, and fills `message`, when the byte ends a whole,
// undamaged frame.
bool frame_read(FrameReader *reader, uint8_t byte, Message *message);
