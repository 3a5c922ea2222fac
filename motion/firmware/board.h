// A motor board's side of the protocol, apart from its hardware.
#pragma once

#include "motion/firmware/engine.h"

typedef struct {
    Engine engine;
    PinSet usable; // the pins that the hardware has
    FrameReader reader;
    Message message;
    uint8_t last_number;
    bool must_answer;
    bool has_new_config; // the hardware clears this when it has set its pins up
} Board;

void board_init(Board *board, uint8_t id, PinSet usable);
// These three are called between ticks, or from code that a tick may interrupt.
void board_receive(Board *board, uint8_t byte);
// Writes a status if one is due, and returns its length.
uint8_t board_answer(Board *board, uint8_t frame[FRAME_MAX]);
// In microseconds; 0 for no pulses, which is so until the servo has been placed.
uint16_t board_servo_pulse(Board *board, uint8_t channel);
