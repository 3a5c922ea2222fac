// Numbers a device's outputs and inputs, and turns its pins into bit masks.
//
// A Mega has more pins than a mask has bits. So a board's outputs and inputs are numbered apart,
// and all of its enable pins are one output.
#include "motion/drivers/requests.h"

#include "common/base/clock.h"
#include "common/rig/devices/boards.h"
#include "motion/timeline/braking.h"

_Static_assert((int)JOINT_COUNT == BOARD_CHANNELS, "a board may have every motor");
_Static_assert(2 * BOARD_CHANNELS + 1 + SIGNAL_COUNT <= 32, "each output has a bit");

enum { NEXT_NUMBER = -1 };

// A setup while its pins are added.
typedef struct {
    DeviceSetup setup;
    bool has_lines;
    int next_output, next_input; // on a board
    int enable_output; // on a board; NEXT_NUMBER until it has one
} Numbering;

static PinSet bit_of(uint8_t index)
{
    return index == BOARD_PIN_NONE ? 0 : (PinSet)1 << index;
}

// GPIO lines are numbered in the order of their first use, which also decides their inversion.
static uint8_t add_line(DeviceSetup *setup, Pin pin, bool is_output)
{
    for (int index = 0; index < setup->line_count; index++)
        if (setup->lines[index] == (unsigned)pin.number)
            return (uint8_t)index;
    const PinSet bit = bit_of((uint8_t)setup->line_count);
    setup->config.inverted |= pin.inverted ? bit : 0;
    setup->pulled_up |= !is_output && pin_pull(pin) == PULL_UP ? bit : 0;
    setup->pulled_down |= !is_output && pin_pull(pin) == PULL_DOWN ? bit : 0;
    setup->lines[setup->line_count] = (unsigned)pin.number;
    return (uint8_t)setup->line_count++;
}

// An AVR has no pull-down, so such an input only has its pull-up off.
static uint8_t add_board_pin(Numbering *numbering, Pin pin, bool is_output, int index)
{
    DeviceSetup *setup = &numbering->setup;
    for (const BoardPin *known = setup->pins; known < setup->pins + setup->pin_count; known++)
        if (known->number == pin.number)
            return known->index;
    if (index == NEXT_NUMBER)
        index = is_output ? numbering->next_output++ : numbering->next_input++;
    BoardPin *added = &setup->pins[setup->pin_count++];
    *added = (BoardPin){(uint8_t)pin.number, (uint8_t)index, .threshold = (uint16_t)pin.threshold};
    if (is_output)
        added->flags = WIRED_AS_OUTPUT | (pin.inverted ? WIRED_ACTIVE_LOW : 0);
    else if (pin_pull(pin) == PULL_UP)
        added->flags = WIRED_WITH_PULL_UP;
    if (!is_output && pin.inverted)
        setup->config.inverted |= bit_of(added->index);
    return added->index;
}

// Returns the pin's number in the protocol. On a board, a new pin gets `index`.
static uint8_t add_pin(Numbering *numbering, Pin pin, bool is_output, int index)
{
    if (!pin.line)
        return BOARD_PIN_NONE;
    BoardConfig *config = &numbering->setup.config;
    const uint8_t number = numbering->has_lines ? add_line(&numbering->setup, pin, is_output)
                                                : add_board_pin(numbering, pin, is_output, index);
    *(is_output ? &config->outputs : &config->inputs) |= bit_of(number);
    return number;
}

static uint8_t add_input(Numbering *numbering, Pin pin)
{
    return add_pin(numbering, pin, false, NEXT_NUMBER);
}

static uint8_t add_output(Numbering *numbering, Pin pin)
{
    return add_pin(numbering, pin, true, NEXT_NUMBER);
}

// Returns whether the motor's `!` differs from that of the first motor on its direction pin.
static bool is_reversed(const Wiring *wiring, const RigMotor *motor)
{
    const Pin own = motor->pins[PIN_DIR];
    for (const RigMotor *other = wiring->motors; other < motor && own.line; other++) {
        const Pin first = other->pins[PIN_DIR];
        if (other->device == motor->device && first.line && first.number == own.number)
            return first.inverted != own.inverted;
    }
    return false;
}

static void add_motor(Numbering *numbering, const Wiring *wiring, int joint)
{
    const RigMotor *motor = &wiring->motors[joint];
    BoardConfig *config = &numbering->setup.config;
    BoardChannel *channel = &config->channels[motor->channel];
    channel->kind = motor->is_servo ? CHANNEL_SERVO : CHANNEL_STEPPER;
    if (!*motor->pwm_chip) // else the kernel has its pin
        channel->pulse_pin = add_pin(numbering, motor->pins[motor->is_servo ? PIN_SERVO : PIN_STEP],
                                     true, motor->channel);
    channel->dir_pin = add_output(numbering, motor->pins[PIN_DIR]);
    channel->home_pin = add_input(numbering, motor->pins[PIN_HOME]);
    if (is_reversed(wiring, motor))
        config->reversed |= (ChannelSet)(1U << motor->channel);
    const uint8_t enable =
        add_pin(numbering, motor->pins[PIN_ENABLE], true, numbering->enable_output);
    if (enable != BOARD_PIN_NONE)
        numbering->enable_output = enable;
    config->enable |= bit_of(enable);
    numbering->setup.faults[joint] = bit_of(add_input(numbering, motor->pins[PIN_FAULT]));
    config->fault |= numbering->setup.faults[joint];
}

static BoardConfig config_without_pins(const Wiring *wiring, const RigDevice *device)
{
    BoardConfig config = {.idle_ticks = (uint32_t)device->idle_ms * TICKS_PER_MS,
                          .servo_frame_us = (uint16_t)device_servo_frame_us(device)};
    const int64_t brake_ticks = braking_duration_ns(wiring) * TICKS_PER_MS / NS_PER_MS;
    if (brake_ticks)
        config.brake_pace = (uint32_t)((UINT32_MAX + brake_ticks / 2) / brake_ticks);
    for (int i = 0; i < BOARD_CHANNELS; i++)
        config.channels[i] = (BoardChannel){.kind = CHANNEL_UNUSED,
                                            .pulse_pin = BOARD_PIN_NONE,
                                            .dir_pin = BOARD_PIN_NONE,
                                            .home_pin = BOARD_PIN_NONE};
    return config;
}

DeviceSetup requests_device_setup(const Wiring *wiring, int device)
{
    const RigDevice *own = &wiring->devices[device];
    Numbering numbering = {.setup.config = config_without_pins(wiring, own),
                           .has_lines = !own->kind->has_port,
                           .next_output = device_channel_count(own),
                           .enable_output = NEXT_NUMBER};
    DeviceSetup *setup = &numbering.setup;
    setup->config.emergency_stop = bit_of(add_input(&numbering, own->pins[PIN_STOP]));
    setup->start = bit_of(add_input(&numbering, own->pins[PIN_START]));
    for (int signal = 0; signal < SIGNAL_COUNT; signal++)
        if (signal != SIGNAL_LIGHT || !*own->light.pwm_chip)
            setup->signals[signal] =
                bit_of(add_output(&numbering, own->pins[PIN_FIRST_SIGNAL + signal]));
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        if (wiring->motors[joint].device == device)
            add_motor(&numbering, wiring, joint);
    return *setup;
}
