// Finds each pin's port, and hands the pin to outputs.c or inputs.c.
#include "motion/firmware/avr/pins.h"

#include "motion/firmware/avr/inputs.h"
#include "motion/firmware/avr/outputs.h"
#include "motion/firmware/avr/servos.h"
#include "motion/firmware/ticks.h"

#include <avr/pgmspace.h>
#include <util/atomic.h>

static const char PORT_LETTERS[] PROGMEM = PIN_PORTS;
static const char BIT_DIGITS[] PROGMEM = PIN_BITS;
_Static_assert(sizeof PORT_LETTERS == sizeof BIT_DIGITS, "each pin has a port and a bit");

static bool configure(const BoardConfig *config)
{
    if (config->outputs >> (OUTPUTS - 1) > 1)
        return false;
    servos_stop();
    ticks_hold();
    outputs_clear(config->enable);
    inputs_clear(config->inverted);
    for (uint8_t port = 0; port < PORTS; port++) {
        PORT_BYTE(port_address(port), DDR_REGISTER) = 0;
        PORT_BYTE(port_address(port), PORT_REGISTER) = 0;
    }
    ticks_release();
    for (uint8_t channel = 0; channel < BOARD_CHANNELS; channel++) {
        const BoardChannel *own = &config->channels[channel];
        if (own->kind != CHANNEL_UNUSED && own->pulse_pin != channel)
            return false;
    }
    return servos_start(config);
}

static bool add_pin(const BoardPin *pin)
{
    if (pin->number < FIRST_FREE_PIN)
        return false;
    if (pin->number >= sizeof PORT_LETTERS - 1) // it is on no port, so it can only be analogue
        return !pin->flags && pin->threshold && inputs_add_analogue(pin);
    const uint8_t letter = pgm_read_byte(&PORT_LETTERS[pin->number]);
    const uint8_t port = (uint8_t)(letter - 'A' - (letter > 'I') - FIRST_PORT);
    const uint8_t mask = (uint8_t)(1 << (pgm_read_byte(&BIT_DIGITS[pin->number]) - '0'));
    if (pin->flags & WIRED_AS_OUTPUT)
        return outputs_add(pin, port, mask);
    if (pin->flags & WIRED_WITH_PULL_UP)
        ATOMIC_BLOCK(ATOMIC_FORCEON)
        {
            PORT_BYTE(port_address(port), PORT_REGISTER) |= mask;
        }
    return pin->threshold ? inputs_add_analogue(pin) : inputs_add_digital(pin, port, mask);
}

static bool set_up_pin(const BoardPin *pin)
{
    ticks_hold();
    const bool ok = add_pin(pin);
    ticks_release();
    return ok;
}

const BoardHardware AVR_HARDWARE = {THIS_CHIP, configure, set_up_pin};
