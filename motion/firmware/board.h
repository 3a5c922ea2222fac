// A motor board's side of the protocol, apart from its hardware. Call these functions between ticks
// of the engine, or from code that a tick may interrupt, but never from within a tick.
#pragma once

#include "motion/firmware/queue.h"

// What a board asks of its chip. Each function returns false for what the chip cannot do.
typedef struct {
    uint8_t chip; // a BoardChip
    // Makes every pin an input, as a reset does, and gets ready for this configuration's pins.
    bool (*configure)(const BoardConfig *config);
    // Makes a pin an input, or an output that is not active.
    bool (*set_up_pin)(const BoardPin *pin);
} BoardHardware;

typedef struct {
    Engine engine;
    uint8_t id;
    const BoardHardware *hardware; // NULL if the pins need no setting up
    ChannelSet known_channels; // those whose position has been set
    uint8_t last_number; // of the last request that was carried out
    uint32_t heard; // the tick at which that request arrived
    bool has_gap; // see STATUS_GAP
    bool has_sought; // the last batch had a seek, so the host cannot know where it ended
    bool must_answer;
    // The hardware gives a reading, within a tick, whenever there is none. A status takes it.
    bool has_reading;
    AnalogueReading reading;
    uint8_t done; // batches
    uint32_t start, end; // of the last of them
    FrameReader reader;
    Message message;
    SegmentQueue queue;
} Board;

// Starts a board unconfigured. `hardware` must outlive it, and may be NULL.
void board_init(Board *board, uint8_t id, const BoardHardware *hardware);
// Takes the next byte from the host. If that ends a request, the board carries it out.
void board_receive(Board *board, uint8_t byte);
// Gives a sender that has nothing left to send a status frame, if one is due. Call it often, as it
// also frees the queue of batches that have ended.
void board_begin_answer(Board *board, FrameSender *sender);
// Does the same, but writes the whole frame. Returns its length, or 0 if none is due.
uint8_t board_answer(Board *board, uint8_t frame[FRAME_MAX]);
// Returns the pulse that a servo should have now, in microseconds. Returns 0, for no pulses, until
// its position has been set, and for a channel that is no servo. Unlike the others, this may
// be called within a tick, and a tick must not interrupt it.
uint16_t board_servo_pulse(const Board *board, uint8_t channel);
