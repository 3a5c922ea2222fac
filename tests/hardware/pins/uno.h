// An emulated Uno: the compiled firmware in simavr, with its pins wired to a PinRobot.
#pragma once

#include "tests/support/pin_robot.h"

#include <simavr/sim_avr.h>

enum { UNO_PINS = 20, UNO_CYCLES_PER_US = 16, UNO_BUFFER = 4096 };

typedef struct Uno Uno;

typedef struct {
    Uno *uno;
    int number;
    avr_irq_t *irq;
    avr_cycle_count_t rose;
} UnoPin;

struct Uno {
    avr_t *avr;
    PinRobot *robot;
    UnoPin pins[UNO_PINS];
    avr_cycle_count_t last_step;
    int step_pulses[JOINT_COUNT]; // also those that a motor without power did not follow
    unsigned sensed; // the robot's changes that the inputs show
    uint8_t to_board[UNO_BUFFER], to_host[UNO_BUFFER];
    size_t to_board_count, to_host_count;
};

// Loads the firmware, and resets the board. The robot must outlive it. Exits on any failure.
void uno_init(Uno *uno, const char *elf_path, PinRobot *robot);
// Resets the board, as opening its port does: every pin becomes an input.
void uno_reset(Uno *uno);
// Runs the firmware for this long. It reads `to_board`, and its answers are added to `to_host`.
void uno_run(Uno *uno, int microseconds);
// Puts the robot's sensors and switches on the input pins now.
void uno_sense(Uno *uno);
