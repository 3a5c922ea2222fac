// Turns a device's pins into bit masks.
#include "motion/drivers/requests.h"

#include "common/base/clock.h"
#include "motion/timeline/braking.h"

_Static_assert((int)DEVICE_CHANNELS == BOARD_CHANNELS, "the rig's limit is the protocol's");

// Returns the pin's number in the protocol. GPIO lines are numbered in the order of their first
// use.
static int number_pin(DeviceSetup *setup, bool has_lines, Pin pin)
{
    if (!has_lines)
        return pin.number;
    for (int index = 0; index < setup->line_count; index++)
        if (setup->lines[index] == (unsigned)pin.number)
            return index;
    setup->lines[setup->line_count] = (unsigned)pin.number;
    return setup->line_count++;
}

// Adds the pin to the setup, and to `set` unless that is NULL. Returns its number in the protocol.
static uint8_t add_pin(DeviceSetup *setup, bool has_lines, Pin pin, bool is_output, PinSet *set)
{
    if (!pin.line)
        return BOARD_PIN_NONE;
    const int index = number_pin(setup, has_lines, pin);
    const PinSet bit = (PinSet)1 << index;
    *(is_output ? &setup->config.outputs : &setup->config.inputs) |= bit;
    setup->config.inverted |= pin.inverted ? bit : 0;
    if (set)
        *set |= bit;
    return (uint8_t)index;
}

DeviceSetup requests_device_setup(const Wiring *wiring, int device)
{
    const RigDevice *own = &wiring->devices[device];
    const bool has_lines = !own->kind->has_port;
    DeviceSetup setup = {.config.idle_ticks = (uint32_t)own->idle_ms * TICKS_PER_MS};
    const int64_t brake_ticks = braking_duration_ns(wiring) * TICKS_PER_MS / NS_PER_MS;
    if (brake_ticks)
        setup.config.brake_pace = (uint32_t)((UINT32_MAX + brake_ticks / 2) / brake_ticks);
    add_pin(&setup, has_lines, own->pins[PIN_STOP], false, &setup.config.emergency_stop);
    add_pin(&setup, has_lines, own->pins[PIN_START], false, &setup.start);
    for (int signal = 0; signal < SIGNAL_COUNT; signal++)
        add_pin(&setup, has_lines, own->pins[PIN_FIRST_SIGNAL + signal], true,
                &setup.signals[signal]);
    for (int i = 0; i < BOARD_CHANNELS; i++)
        setup.config.channels[i] = (BoardChannel){.kind = CHANNEL_UNUSED,
                                                  .pulse_pin = BOARD_PIN_NONE,
                                                  .dir_pin = BOARD_PIN_NONE,
                                                  .home_pin = BOARD_PIN_NONE};
    for (const RigMotor *motor = wiring->motors; motor < wiring->motors + JOINT_COUNT; motor++) {
        if (motor->device != device)
            continue;
        BoardChannel *channel = &setup.config.channels[motor->channel];
        channel->kind = motor->is_servo ? CHANNEL_SERVO : CHANNEL_STEPPER;
        channel->pulse_pin = add_pin(
            &setup, has_lines, motor->pins[motor->is_servo ? PIN_SERVO : PIN_STEP], true, NULL);
        channel->dir_pin = add_pin(&setup, has_lines, motor->pins[PIN_DIR], true, NULL);
        channel->home_pin = add_pin(&setup, has_lines, motor->pins[PIN_HOME], false, NULL);
        add_pin(&setup, has_lines, motor->pins[PIN_ENABLE], true, &setup.config.enable);
        add_pin(&setup, has_lines, motor->pins[PIN_FAULT], false, &setup.config.fault);
    }
    return setup;
}
