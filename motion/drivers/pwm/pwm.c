// Opens a rig's PWM channels, and sets their pulses and the light.
#include "motion/drivers/pwm/pwm.h"

#include "common/base/io/file.h"
#include "common/base/io/text.h"
#include "common/rig/rig.h"
#include "motion/drivers/pwm/attribute.h"
#include "motion/drivers/pwm/pca9685.h"

#include <stdlib.h>
#include <string.h>

// Every exposure is whole milliseconds long, so each has the same light at this period.
enum { LIGHT_PERIOD_NS = 1000000 };

// One channel that the rig uses.
typedef struct {
    TextExcerpt user; // for messages
    const char *label;
    int channel;
    long period_ns;
    char *folder; // gets the channel's
    PwmChip chip;
} PwmUse;

typedef struct {
    int count;
    PwmUse at[JOINT_COUNT + 1];
} PwmUses;

// Returns the device that has the kernel's PWM channels, or NULL.
static const RigDevice *device_with_pwm(const Wiring *wiring)
{
    for (int i = 0; i < wiring->device_count; i++)
        if (wiring->devices[i].kind->has_pwm_servos)
            return &wiring->devices[i];
    return NULL;
}

static void add_use(PwmUses *uses, const char *user, PwmUse use)
{
    use.user = text_quote(user);
    uses->at[uses->count++] = use;
}

// Says so of every pin that lacks its overlay, so that one restart is enough.
static bool fail_to_find(const char *sys, const PwmUses *uses, const PwmUse *first, Error *error)
{
    const char *before = ". Also add";
    for (const PwmUse *use = first + 1; use < uses->at + uses->count; use++) {
        const int line = wiring_pin_of_pwm(use->label);
        bool is_new = line >= 0;
        for (const PwmUse *other = first; other < use; other++)
            is_new &= strcmp(other->label, use->label) != 0;
        if (!is_new || pwm_chip_find(sys, use->label, &(PwmChip){0}, &(Error){0}))
            continue;
        error_append(error, "%s dtoverlay=pwm-gpio,gpio=%d", before, line);
        before = " and";
    }
    return FAIL_IN(error, "%s", first->user.text);
}

// A PCA9685's channels share one period, so a light there has the servos'.
static bool find_chips(const char *sys, long frame_ns, PwmUses *uses, Error *error)
{
    for (PwmUse *use = uses->at; use < uses->at + uses->count; use++) {
        if (!pwm_chip_find(sys, use->label, &use->chip, error))
            return fail_to_find(sys, uses, use, error);
        use->chip.period_ns = use->chip.is_pca9685 ? pca9685_period_ns(frame_ns) : use->period_ns;
    }
    return true;
}

// Prepares the chip of `use` for all its channels, unless that was done for an earlier one.
static bool prepare_pca9685(const PwmUses *uses, const PwmUse *use, Error *error)
{
    uint32_t channels = 0;
    for (const PwmUse *other = uses->at; other < uses->at + uses->count; other++) {
        if (strcmp(other->chip.folder, use->chip.folder) != 0)
            continue;
        if (other < use)
            return true;
        // The kernel's channel 16 would move every servo at once.
        if (other->channel >= PCA9685_CHANNELS)
            return FAIL(error, ERROR_FAILED, "a PCA9685's channels are 0 to 15, not %d",
                        other->channel);
        channels |= 1U << other->channel;
    }
    return pca9685_prepare(&use->chip, channels, error);
}

static bool start_channels(const char *sys, long frame_ns, PwmUses *uses, Error *error)
{
    if (!find_chips(sys, frame_ns, uses, error))
        return false;
    for (const PwmUse *use = uses->at; use < uses->at + uses->count; use++) {
        if (use->chip.is_pca9685 && !prepare_pca9685(uses, use, error))
            return false;
        if (!pwm_chip_start(&use->chip, use->channel, use->folder, error))
            return FAIL_IN(error, "%s", use->user.text);
    }
    return true;
}

static void set_light_levels(PwmLight *light, const RigDevice *device, long period_ns)
{
    const long lit_ns = period_ns / 100 * device->light.percent;
    const bool is_inverted = device->pins[PIN_FIRST_SIGNAL + SIGNAL_LIGHT].inverted;
    light->on_ns = is_inverted ? period_ns - lit_ns : lit_ns;
    light->off_ns = is_inverted ? period_ns : 0;
}

bool pwm_open(PwmServos *servos, const char *sys, const Wiring *wiring, Error *error)
{
    memset(servos, 0, sizeof *servos);
    const RigDevice *device = device_with_pwm(wiring);
    if (!device)
        return true;
    const long frame_ns = 1000L * device_servo_frame_us(device);
    PwmUses uses = {0};
    for (int joint = 0; joint < JOINT_COUNT; joint++) {
        const RigMotor *motor = &wiring->motors[joint];
        if (*motor->pwm_chip)
            add_use(&uses, joint_name(joint).text,
                    (PwmUse){.label = motor->pwm_chip,
                             .channel = motor->pwm_channel,
                             .period_ns = frame_ns,
                             .folder = servos->channels[motor->channel].folder});
    }
    if (!*device->light.pwm_chip)
        return start_channels(sys, frame_ns, &uses, error);
    add_use(&uses, "the light",
            (PwmUse){.label = device->light.pwm_chip,
                     .channel = device->light.pwm_channel,
                     .period_ns = LIGHT_PERIOD_NS,
                     .folder = servos->light.folder});
    if (!start_channels(sys, frame_ns, &uses, error))
        return false;
    set_light_levels(&servos->light, device, uses.at[uses.count - 1].chip.period_ns);
    servos->light.is_on = true; // as a crash may have left it
    return pwm_switch_light(servos, false, error);
}

bool pwm_switch_light(PwmServos *servos, bool is_on, Error *error)
{
    PwmLight *light = &servos->light;
    if (!*light->folder || light->is_on == is_on)
        return true;
    if (!attribute_write(light->folder, "duty_cycle", is_on ? light->on_ns : light->off_ns, error))
        return FAIL_IN(error, "the light's PWM chip has failed; check its wires and its power");
    light->is_on = is_on;
    return true;
}

bool pwm_darken(const char *sys, const Wiring *wiring, Error *error)
{
    const RigDevice *device = device_with_pwm(wiring);
    PwmChip chip;
    PwmLight light;
    if (!device || !*device->light.pwm_chip)
        return true;
    if (!pwm_chip_find(sys, device->light.pwm_chip, &chip, error))
        return FAIL_IN(error, "the light");
    if (!pwm_chip_has_exported(&chip, device->light.pwm_channel, light.folder))
        return true;
    set_light_levels(&light, device, attribute_read(light.folder, "period"));
    return attribute_write(light.folder, "duty_cycle", light.off_ns, error);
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
