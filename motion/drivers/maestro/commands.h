// The compact protocol of the Pololu Maestro, by sections 5.c, 5.e and 4.e of its user's guide.
#pragma once

#include "common/base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { MAESTRO_ANSWER_BYTES = 2, MAESTRO_COMMANDS_BYTES = 512 };

// Commands on their way out.
typedef struct {
    size_t count;
    uint8_t bytes[MAESTRO_COMMANDS_BYTES];
} MaestroCommands;

// Adds the commands that send a servo to a pulse width, within a speed and an acceleration. The
// limits are rounded up to the board's units, so that a servo is never late. 0 is no limit.
void maestro_move(MaestroCommands *commands, int channel, int pulse_us, double us_per_second,
                  double us_per_second_squared);
// Adds a command that sets an output channel high or low.
void maestro_set_output(MaestroCommands *commands, int channel, bool high);
// Adds a question for a channel's pulse width or input level. Its answer has MAESTRO_ANSWER_BYTES.
void maestro_ask_position(MaestroCommands *commands, int channel);
// Adds a question for the error register, which also clears it. Its answer has
// MAESTRO_ANSWER_BYTES.
void maestro_ask_errors(MaestroCommands *commands);

// Returns the pulse width in the answer to maestro_ask_position for a servo.
double maestro_pulse_us(const uint8_t *answer);
// Returns the level in the answer to maestro_ask_position for an input.
bool maestro_is_high(const uint8_t *answer);
// Fails, with the errors' names, if the answer to maestro_ask_errors has any.
bool maestro_check_errors(const uint8_t *answer, Error *error);
