// Finds a PWM chip, and exports and starts its channels.
#include "motion/drivers/pwm/pwm_chip.h"

#include "common/base/io/file.h"
#include "common/base/io/text.h"
#include "common/rig/wiring.h"
#include "motion/drivers/pwm/attribute.h"

#include <errno.h>
#include <glob.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// A Pi's overlay names the device pca9685-pwm, and other ways of adding it name it pca9685.
static bool is_named(const char *name, const char *label)
{
    const size_t length = strlen(label);
    return strncmp(name, label, length) == 0 && (name[length] == '\0' || name[length] == '-');
}

// The device's name would mislead: the overlay writes the line there in hexadecimal.
// The device tree's property `gpios` has big-endian
// cells of 4 bytes: the GPIO chip, the line and flags.
int pwm_chip_gpio_line(const char *device)
{
    char path[PATH_MAX];
    size_t size = 0;
    Error ignored;
    char *kind = file_join_path(path, device, "of_node/compatible", &ignored)
                     ? file_read(path, 4096, &size, &ignored)
                     : NULL;
    const bool is_on_gpio = kind && strcmp(kind, "pwm-gpio") == 0;
    free(kind);
    uint8_t *cells = is_on_gpio && file_join_path(path, device, "of_node/gpios", &ignored)
                         ? (uint8_t *)file_read(path, 4096, &size, &ignored)
                         : NULL;
    const int line = cells && size >= 8 ? cells[6] << 8 | cells[7] : -1;
    free(cells);
    return line;
}

// Fills `chip` if it has the label, and adds it to `list` either way.
static bool match(const char *folder, const char *label, PwmChip *chip, Error *list)
{
    char path[PATH_MAX];
    char device[PATH_MAX];
    Error ignored;
    if (!file_join_path(path, folder, "device", &ignored))
        return false;
    if (!realpath(path, device))
        return false;
    if (!file_join_path(path, device, "name", &ignored))
        return false;
    char *text = file_read_text(path, 4096, &ignored);
    const char *name = text ? text_trim(text) : "";
    const char *address = strrchr(device, '/') + 1;
    const int line = pwm_chip_gpio_line(device);
    const int wanted_line = wiring_pin_of_pwm(label);
    const bool matches =
        wanted_line >= 0 ? line == wanted_line : strstr(address, label) || is_named(name, label);
    error_append(list, *name ? " %s (%s)" : " %s%s", address, name);
    if (line >= 0)
        error_append(list, " (on GPIO%d)", line);
    if (matches) {
        snprintf(chip->folder, sizeof chip->folder, "%s", folder);
        chip->is_pca9685 = is_named(name, "pca9685");
    }
    free(text);
    return matches;
}

bool pwm_chip_find(const char *sys, const char *label, PwmChip *chip, Error *error)
{
    char pattern[PATH_MAX];
    if (!file_join_path(pattern, sys, "class/pwm/pwmchip*", error))
        return false;
    Error list = {0};
    int matches = 0;
    glob_t chips = {0};
    glob(pattern, 0, NULL, &chips);
    for (size_t i = 0; i < chips.gl_pathc; i++)
        matches += match(chips.gl_pathv[i], label, chip, &list);
    globfree(&chips);
    if (matches == 0 && wiring_pin_of_pwm(label) >= 0)
        return FAIL(error, ERROR_FAILED,
                    "the kernel makes no pulses on %s; add the line dtoverlay=pwm-gpio,gpio=%d to "
                    "/boot/firmware/config.txt, and restart the computer",
                    label, wiring_pin_of_pwm(label));
    if (matches != 1)
        return FAIL(error, ERROR_FAILED, "%d PWM chips match %s; there are:%s. %s", matches, label,
                    *list.message ? list.message : " none",
                    matches ? "Give the address of one as pwm_chip"
                            : "Correct pwm_chip, or add the chip's line to "
                              "/boot/firmware/config.txt and restart the computer. A PCA9685 needs "
                              "dtoverlay=i2c-pwm-pca9685a, and its power");
    return true;
}

bool pwm_chip_has_exported(const PwmChip *chip, int channel, char folder[PATH_MAX])
{
    *folder = '\0';
    text_append(folder, PATH_MAX, "%s/pwm%d", chip->folder, channel);
    return file_is_folder(folder);
}

bool pwm_chip_export(const PwmChip *chip, int channel, char folder[PATH_MAX], Error *error)
{
    const bool is_exported = pwm_chip_has_exported(chip, channel, folder);
    if (!is_exported && !attribute_write(chip->folder, "export", channel, error))
        return false;
    // udev opens a new channel's files to its group a moment later, one after another.
    static const char *const names[] = {"period", "duty_cycle", "enable"};
    int tries = 0;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        char path[PATH_MAX];
        if (!file_join_path(path, folder, names[i], error))
            return false;
        while (access(path, W_OK) != 0) {
            if (++tries > 300)
                return FAIL(error, ERROR_FAILED,
                            "%s: %s; run sudo adduser $USER gpio, and log in again", path,
                            strerror(errno));
            usleep(10000);
        }
    }
    return true;
}

bool pwm_chip_start(const PwmChip *chip, int channel, char folder[PATH_MAX], Error *error)
{
    if (!pwm_chip_export(chip, channel, folder, error))
        return false;
    // A chip reports the nearest period that it can make.
    const bool is_held =
        attribute_read(folder, "enable") &&
        labs(attribute_read(folder, "period") - chip->period_ns) < chip->period_ns / 100;
    const bool is_stale = !is_held && attribute_read(folder, "duty_cycle");
    if (is_stale && !attribute_write(folder, "duty_cycle", 0, error))
        return false;
    if (!attribute_write(folder, "period", chip->period_ns, error))
        return false;
    return attribute_write(folder, "enable", 1, error);
}
