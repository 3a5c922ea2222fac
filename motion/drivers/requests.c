// Turns a device's pins into bit masks, and moves into trapezoidal speed profiles in ticks.
#include "motion/drivers/requests.h"

#include "common/base/clock.h"

#include <math.h>
#include <stdlib.h>

_Static_assert((int)DEVICE_CHANNELS == BOARD_CHANNELS && (int)DEVICE_MOVES == GROUP_MOVES,
               "the rig's limits are the protocol's");

// Returns the pin's number in the protocol. GPIO lines are numbered in the order of their first
// use.
static int number_pin(DeviceSetup *setup, bool is_gpio, Pin pin)
{
    if (!is_gpio)
        return pin.number;
    for (int index = 0; index < setup->line_count; index++)
        if (setup->lines[index] == (unsigned)pin.number)
            return index;
    setup->lines[setup->line_count] = (unsigned)pin.number;
    return setup->line_count++;
}

// Adds the pin to the setup, and to `set` unless that is NULL. Returns its number in the protocol.
static uint8_t add_pin(DeviceSetup *setup, bool is_gpio, Pin pin, bool is_output, PinSet *set)
{
    if (!pin.line)
        return BOARD_PIN_NONE;
    const int index = number_pin(setup, is_gpio, pin);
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
    const bool gpio = !own->kind->has_port;
    DeviceSetup setup = {.config.idle_ticks = (uint32_t)own->idle_ms * TICKS_PER_MS};
    add_pin(&setup, gpio, own->pins[PIN_STOP], false, &setup.config.emergency_stop);
    add_pin(&setup, gpio, own->pins[PIN_START], false, &setup.start);
    for (int signal = 0; signal < SIGNAL_COUNT; signal++)
        add_pin(&setup, gpio, own->pins[PIN_FIRST_SIGNAL + signal], true, &setup.signals[signal]);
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
        channel->pulse_pin =
            add_pin(&setup, gpio, motor->pins[motor->is_servo ? PIN_SERVO : PIN_STEP], true, NULL);
        channel->dir_pin = add_pin(&setup, gpio, motor->pins[PIN_DIR], true, NULL);
        channel->home_pin = add_pin(&setup, gpio, motor->pins[PIN_HOME], false, NULL);
        add_pin(&setup, gpio, motor->pins[PIN_ENABLE], true, &setup.config.enable);
        add_pin(&setup, gpio, motor->pins[PIN_FAULT], false, &setup.config.fault);
    }
    return setup;
}

static uint32_t ticks_of(double ns, double ns_per_tick)
{
    return (uint32_t)llround(ns / ns_per_tick);
}

static Sense sense_of(const RigMotor *motor, const Segment *move)
{
    if (move->seek != SEEK_NOTHING)
        return move->seek == SEEK_HOME ? SENSE_UNTIL_HOME : SENSE_UNTIL_CLEAR;
    return driver_expects_home(motor, move) ? SENSE_ENDS_HOME : SENSE_NOTHING;
}

BoardGroup requests_board_group(const Wiring *wiring, int device, const Batch *group,
                                const int32_t *from, double ns_per_tick)
{
    BoardGroup request = {.settle = ticks_of((double)group->settle_ns, ns_per_tick)};
    for (const Segment *move = group->segments; move < group->segments + group->count; move++) {
        const RigMotor *motor = &wiring->motors[move->joint];
        if (motor->device != device)
            continue;
        const double steps = abs(move->target_steps - from[move->joint]);
        const double ramp_ns = (double)move->ramp_ns;
        const double total = fmax(2, ticks_of((double)move->duration_ns, ns_per_tick));
        const double ramp = fmax(1, fmin(floor(total / 2), ceil(ramp_ns / ns_per_tick)));
        // The speeds of all the ticks add up to acceleration * ramp * (total - ramp + 1).
        const double acceleration = ceil(steps * 0x1p32 / (ramp * (total - ramp + 1)));
        request.moves[request.count++] = (BoardMove){
            .channel = (uint8_t)motor->channel,
            .sense = (uint8_t)sense_of(motor, move),
            .target = wiring_to_device(motor, move->target_steps),
            .delay = ticks_of((double)(move->start_ns - batch_start_ns(group)), ns_per_tick),
            .ramp = (uint32_t)ramp,
            .cruise = (uint32_t)(total - 2 * ramp),
            .acceleration = (uint32_t)acceleration};
    }
    return request;
}
