// An emulated Uno, Nano or Mega: the compiled firmware in simavr.
#pragma once

#include "common/rig/devices/boards.h"

#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>
#include <stdbool.h>
#include <stddef.h>

// The Arduino software's files for these boards, from the package arduino-core-avr.
#define ARDUINO_FOLDER "/usr/share/arduino/hardware/arduino/avr"

enum { CHIP_PINS = 70, CHIP_CYCLES_PER_US = 16, CHIP_BUFFER = 4096, CHIP_SUPPLY_MV = 5000 };
// What a pin can have on it besides a voltage: nothing ever, or a switch that is open now.
enum { NOT_WIRED = -1, SWITCH_OPEN = -2 };

typedef struct Chip Chip;

typedef struct {
    Chip *chip;
    int number;
    char port; // 0 for a pin that is only analogue
    int bit;
    avr_io_addr_t registers; // the address of its port's PIN register; DDR and PORT follow it
    avr_irq_t *irq;
    bool is_wired; // as an input
    int millivolts; // on it, as an input
    bool level; // as an output
    avr_cycle_count_t changed; // when it last did
} ChipPin;

// What is wired to the pins.
typedef struct {
    // Is told that an output has a new level, after having had the other for so long.
    void (*output)(void *context, int pin, bool level, double after_us);
    // Returns the millivolts on an input, or NOT_WIRED or SWITCH_OPEN. An open pin is low unless
    // the firmware pulls it up.
    int (*input)(void *context, int pin);
    // Returns the level that a resistor gives an output while the board does not drive it.
    bool (*pull)(void *context, int pin);
    void *context;
} ChipWiring;

struct Chip {
    avr_t *avr;
    avr_uart_t *uart;
    const BoardModel *model;
    ChipWiring wiring;
    ChipPin pins[CHIP_PINS];
    bool has_changed; // an output has, since the inputs were last set
    int baud; // of the host
    avr_cycle_count_t next_byte; // when the wire can bring another
    int static_end; // the address after the firmware's variables
    uint8_t to_board[CHIP_BUFFER], to_host[CHIP_BUFFER];
    size_t to_board_count, to_host_count;
};

// Makes a board of this model, with nothing in its flash memory. Exits on any failure. Free it with
// chip_release.
void chip_init_blank(Chip *chip, const BoardModel *model, ChipWiring wiring);
// Makes a board as chip_init_blank does, with the firmware of build/firmware and this id.
void chip_init(Chip *chip, const BoardModel *model, int id, ChipWiring wiring);
// Frees the chip's memories. A zeroed chip has none.
void chip_release(Chip *chip);
// Resets the board, as opening its port does: every pin becomes an input.
void chip_reset(Chip *chip);
// Runs the firmware for this long. It reads `to_board`, and its answers are added to `to_host`.
void chip_run(Chip *chip, int microseconds);
// Puts the wiring's levels on the input pins now.
void chip_sense(Chip *chip);
// Returns whether the firmware drives the pin.
bool chip_is_output(const Chip *chip, int pin);
// Returns whether the pin is an input with its pull-up on.
bool chip_is_pulled_up(const Chip *chip, int pin);
// Returns how many bytes of RAM neither the variables nor the stack have ever used.
int chip_unused_ram(const Chip *chip);
