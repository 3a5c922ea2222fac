// An emulated Uno: the compiled firmware in simavr.
#pragma once

#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>
#include <stdbool.h>
#include <stddef.h>

enum { UNO_PINS = 20, UNO_CYCLES_PER_US = 16, UNO_BUFFER = 4096 };

typedef struct Uno Uno;

typedef struct {
    Uno *uno;
    int number;
    avr_irq_t *irq;
    bool level; // as an output
    avr_cycle_count_t changed; // when it last did
} UnoPin;

// What is wired to the pins.
typedef struct {
    // Is told that an output has a new level, after having had the other for so long.
    void (*output)(int pin, bool level, double after_us);
    // Returns the level on an input.
    bool (*input)(int pin);
    // Returns the level that a resistor gives an output while the board does not drive it.
    bool (*pull)(int pin);
} UnoWiring;

struct Uno {
    avr_t *avr;
    avr_uart_t *uart;
    UnoWiring wiring;
    UnoPin pins[UNO_PINS];
    bool has_changed; // an output has, since the inputs were last set
    avr_cycle_count_t next_byte; // when the wire can bring another
    int static_end; // the address after the firmware's variables
    uint8_t to_board[UNO_BUFFER], to_host[UNO_BUFFER];
    size_t to_board_count, to_host_count;
};

// Loads the firmware, and resets the board. Exits on any failure.
void uno_init(Uno *uno, const char *elf_path, UnoWiring wiring);
// Resets the board, as opening its port does: every pin becomes an input.
void uno_reset(Uno *uno);
// Runs the firmware for this long. It reads `to_board`, and its answers are added to `to_host`.
void uno_run(Uno *uno, int microseconds);
// Puts the wiring's levels on the input pins now.
void uno_sense(Uno *uno);
// Returns how many bytes of RAM neither the variables nor the stack have ever used.
int uno_unused_ram(const Uno *uno);
