// Looks up each output's pin in a table, since a Mega has more pins than a PinSet has bits.
#include "motion/firmware/avr/outputs.h"

#include <string.h>
#include <util/atomic.h>

PortPin output_pins[OUTPUTS];
static PinSet enable_output;
static uint8_t enable_masks[PORTS];
static PinSet written_levels;

void outputs_clear(PinSet enable)
{
    for (PortPin *pin = output_pins; pin < output_pins + OUTPUTS; pin++)
        *pin = (PortPin){port_address(0), 0};
    memset(enable_masks, 0, sizeof enable_masks);
    enable_output = enable;
    written_levels = 0;
}

bool outputs_add(const BoardPin *pin, uint8_t port, uint8_t mask)
{
    if (pin->index >= OUTPUTS)
        return false;
    const PinSet output = (PinSet)1 << pin->index;
    const PortAddress address = port_address(port);
    if (output & written_levels) // the host has switched it on too early
        return false;
    if (output & enable_output)
        enable_masks[port] |= mask;
    else
        output_pins[pin->index] = (PortPin){address, mask};
    ATOMIC_BLOCK(ATOMIC_FORCEON)
    {
        if (pin->flags & WIRED_ACTIVE_LOW)
            PORT_BYTE(address, PORT_REGISTER) |= mask;
        PORT_BYTE(address, DDR_REGISTER) |= mask;
    }
    return true;
}

void outputs_toggle_steps(StepPins steps)
{
    if (!steps)
        return;
    for (uint8_t channel = 0; channel < BOARD_CHANNELS; channel++)
        if (steps & (StepPins)(1U << channel))
            port_toggle(output_pins[channel]);
}

// It works a byte at a time, since an AVR shifts longer numbers slowly.
__attribute__((noinline)) static void toggle_outputs(PinSet changed)
{
    if (changed & enable_output)
        for (uint8_t port = 0; port < PORTS; port++)
            port_toggle((PortPin){port_address(port), enable_masks[port]});
    for (uint8_t first = 0; first < OUTPUTS; first += 8) {
        const PortPin *pin = &output_pins[first];
        for (uint8_t bits = (uint8_t)changed; bits; bits >>= 1, pin++)
            if (bits & 1)
                port_toggle(*pin);
        changed >>= 8;
    }
}

void outputs_write(PinSet levels)
{
    const PinSet changed = levels ^ written_levels;
    if (!changed)
        return;
    written_levels = levels;
    toggle_outputs(changed);
}
