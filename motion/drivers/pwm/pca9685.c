// Sets a PCA9685's prescaler through either of Linux's drivers for it.
//
// Both count a channel as in use from its export, and change the prescaler only while at most one
// is. Otherwise the older driver refuses a new period, and the one rewritten in 2025 accepts it and
// keeps the old. sysfs then shows what was asked for. Only an export reads the chip.
#include "motion/drivers/pwm/pca9685.h"

#include "motion/drivers/pwm/attribute.h"

enum {
    PRESCALE_STEP_NS = 4096 * 40, // 4096 counts of a 25 MHz clock
    PRESCALE_LEAST = 3,
};

static long prescale_for(long period_ns)
{
    return period_ns / PRESCALE_STEP_NS - 1;
}

// The older driver takes a pulse as a share of the period that it was asked for. Unless the chip
// makes that period almost exactly, as it does at 50 Hz, every pulse would be off.
long pca9685_period_ns(long wanted_ns)
{
    const long beyond_ns = wanted_ns % PRESCALE_STEP_NS;
    return beyond_ns < wanted_ns / 1000 ? wanted_ns : wanted_ns - beyond_ns;
}

// Finds the last channel that is neither a servo's nor exported.
static bool find_spare(const PwmChip *chip, uint32_t channels, int *spare, char folder[PATH_MAX],
                       Error *error)
{
    for (*spare = PCA9685_CHANNELS - 1; *spare >= 0; --*spare) {
        if (channels >> *spare & 1)
            continue;
        if (!pwm_chip_has_exported(chip, *spare, folder))
            return true;
    }
    return FAIL(error, ERROR_FAILED,
                "the PCA9685 needs one free channel, through which its period is checked; write "
                "an unused channel's number to %s/unexport",
                chip->folder);
}

// Reads the prescaler from the chip itself, by exporting a spare channel for a moment.
static bool read_prescale(const PwmChip *chip, uint32_t channels, long *prescale, Error *error)
{
    int spare = 0;
    char folder[PATH_MAX];
    if (!find_spare(chip, channels, &spare, folder, error))
        return false;
    if (!attribute_write(chip->folder, "export", spare, error))
        return false;
    *prescale = prescale_for(attribute_read(folder, "period"));
    if (!attribute_write(chip->folder, "unexport", spare, error))
        return false;
    // Both drivers take a failed read for zeros.
    if (*prescale < PRESCALE_LEAST)
        return FAIL(error, ERROR_FAILED, "the PCA9685 does not answer") ||
               FAIL_ADVISING(error, "check its wires and its power");
    return true;
}

// Unexports a channel. Its output goes off first: under a new prescaler, its count would be another
// pulse.
static bool release(const PwmChip *chip, int channel, Error *error)
{
    char folder[PATH_MAX];
    if (!pwm_chip_export(chip, channel, folder, error))
        return false;
    if (!attribute_write(folder, "enable", 0, error))
        return false;
    return attribute_write(chip->folder, "unexport", channel, error);
}

static bool set_prescale(const PwmChip *chip, uint32_t channels, Error *error)
{
    for (int channel = 0; channel < PCA9685_CHANNELS; channel++)
        if (channels >> channel & 1 && !release(chip, channel, error))
            return false;
    char folder[PATH_MAX];
    long prescale = 0;
    const bool started = pwm_chip_start(chip, __builtin_ctz(channels), folder, error);
    if (started && !read_prescale(chip, channels, &prescale, error))
        return false;
    if (prescale == prescale_for(chip->period_ns))
        return true;
    if (started)
        error_record(error, ERROR_FAILED, "its prescaler is %ld, not %ld", prescale,
                     prescale_for(chip->period_ns));
    error_append(error, "; end other programs that use the chip, and restart the computer");
    return FAIL_IN(error, "cannot set the PCA9685 to %ld Hz", 1000000000 / chip->period_ns);
}

// The older driver drops I2C errors. But each pulse begins with a read of the prescaler, and while
// two channels are in use it refuses the pulse if that read fails or finds the chip reset.
static bool keep_two_in_use(const PwmChip *chip, uint32_t channels, Error *error)
{
    char folder[PATH_MAX];
    int in_use = 0;
    for (int channel = 0; channel < PCA9685_CHANNELS; channel++)
        if (channels >> channel & 1)
            in_use++;
        else if (pwm_chip_has_exported(chip, channel, folder))
            in_use += attribute_read(folder, "enable") != 0;
    if (in_use > 1)
        return true;
    int spare = 0;
    if (!find_spare(chip, channels, &spare, folder, error))
        return false;
    return attribute_write(chip->folder, "export", spare, error);
}

bool pca9685_prepare(const PwmChip *chip, uint32_t channels, Error *error)
{
    long prescale = 0;
    if (!read_prescale(chip, channels, &prescale, error))
        return false;
    if (prescale != prescale_for(chip->period_ns) && !set_prescale(chip, channels, error))
        return false;
    return keep_two_in_use(chip, channels, error);
}
