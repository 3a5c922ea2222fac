// Opens a rig's PWM channels, and sets their pulses.
#include "motion/drivers/pwm/pwm.h"

#include "common/base/io/file.h"
#include "common/rig/rig.h"
#include "motion/drivers/pwm/attribute.h"
#include "motion/drivers/pwm/pca9685.h"

#include <stdlib.h>
#include <string.h>

// Prepares `chip` for all the servos on it, unless that was done for an earlier joint. `chips` are
// by joint, with an empty folder for a joint that has none.
static bool prepare_pca9685(const Wiring *wiring, const PwmChip *chips, const PwmChip *chip,
                            Error *error)
{
    uint32_t channels = 0;
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        const int channel = wiring->motors[joint].pwm_channel;
        if (strcmp(chips[joint].folder, chip->folder) != 0)
            continue;
        if (chips + joint < chip)
            return true; // prepared for that earlier joint
        // The kernel's channel 16 would move every servo at once.
        if (channel >= PCA9685_CHANNELS)
            return FAIL(error, ERROR_FAILED, "a PCA9685's channels are 0 to 15, not %d", channel);
        channels |= 1U << channel;
    }
    return pca9685_prepare(chip, channels, error);
}

bool pwm_open(PwmServos *servos, const char *sys, const Wiring *wiring, Error *error)
{
    memset(servos, 0, sizeof *servos);
    PwmChip chips[JOINT_COUNT] = {0};
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        const char *label = wiring->motors[joint].pwm_chip;
        if (*label && !pwm_chip_find(sys, label, &chips[joint], error))
            return FAIL_IN(error, "%s", joint_name(joint).text);
    }
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        const RigMotor *motor = &wiring->motors[joint];
        const PwmChip *chip = &chips[joint];
        if (!*motor->pwm_chip)
            continue;
        if (chip->is_pca9685 && !prepare_pca9685(wiring, chips, chip, error))
            return false;
        if (!pwm_chip_start(chip, motor->pwm_channel, servos->channels[motor->channel].folder,
                            error))
            return FAIL_IN(error, "%s", joint_name(joint).text);
    }
    return true;
}

// Gives the folder of the device's bus, which is the one above its own.
static bool find_bus(const char *device_folder, char bus[PATH_MAX])
{
    char above[PATH_MAX];
    return file_join_path(above, device_folder, "..", &(Error){0}) && realpath(above, bus);
}

bool pwm_shares_bus(const char *sys, const Wiring *wiring, const char *device_folder)
{
    char bus[PATH_MAX];
    if (!find_bus(device_folder, bus))
        return false;
    for (const RigMotor *motor = wiring->motors; motor < wiring->motors + JOINT_COUNT; motor++) {
        PwmChip chip;
        char device[PATH_MAX];
        char own[PATH_MAX];
        if (*motor->pwm_chip && pwm_chip_find(sys, motor->pwm_chip, &chip, &(Error){0}) &&
            chip.is_pca9685 && file_join_path(device, chip.folder, "device", &(Error){0}) &&
            find_bus(device, own) && strcmp(own, bus) == 0)
            return true;
    }
    return false;
}

static bool write_pulse(const PwmServo *servo, long pulse_ns, Error *error)
{
    if (!attribute_write(servo->folder, "duty_cycle", pulse_ns, error))
        return FAIL_IN(error, "a servo's PWM chip has failed; check its wires and its power");
    return true;
}

// The PCA9685's older driver says nothing when a write is lost on the bus. A moving servo's next
// pulse mends that, so only its last is written twice. The kernel skips a value that is unchanged,
// hence the extra nanosecond.
bool pwm_refresh(PwmServos *servos, const int pulses_us[DEVICE_CHANNELS], Error *error)
{
    unsigned moved = 0;
    for (int channel = 0; channel < DEVICE_CHANNELS; channel++) {
        PwmServo *servo = &servos->channels[channel];
        if (!pulses_us[channel])
            continue;
        if (pulses_us[channel] == servo->pulse_us)
            continue;
        if (!write_pulse(servo, 1000L * pulses_us[channel], error))
            return false;
        servo->pulse_us = pulses_us[channel];
        servo->must_repeat = true;
        moved |= 1U << channel;
    }
    int writes = __builtin_popcount(moved);
    for (int channel = 0; channel < DEVICE_CHANNELS && writes < PWM_WRITES; channel++) {
        PwmServo *servo = &servos->channels[channel];
        if (!servo->must_repeat)
            continue;
        if (moved >> channel & 1)
            continue;
        if (!write_pulse(servo, 1000L * servo->pulse_us + 1, error))
            return false;
        servo->must_repeat = false;
        writes++;
    }
    return true;
}
