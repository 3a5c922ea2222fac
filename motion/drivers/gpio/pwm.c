// The PWM interface in sysfs.
#include "motion/drivers/gpio/pwm.h"

#include "common/base/io/file.h"
#include "common/base/io/text.h"
#include "common/rig/wiring.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PERIOD_NS = SERVO_PERIOD_MS * 1000000 };

static bool write_number(const char *folder, const char *name, int number, Error *error)
{
    char path[PATH_MAX];
    if (!file_join_path(path, folder, name, error))
        return false;
    const int file = open(path, O_WRONLY | O_CLOEXEC);
    const bool ok = (file >= 0 && dprintf(file, "%d", number) > 0) ||
                    FAIL(error, ERROR_FAILED, "%s: %s", path, strerror(errno));
    if (file >= 0)
        close(file);
    return ok;
}

static long read_number(const char *folder, const char *name)
{
    char path[PATH_MAX];
    Error ignored;
    char *text =
        file_join_path(path, folder, name, &ignored) ? file_read_text(path, 4096, &ignored) : NULL;
    const long number = text ? strtol(text, NULL, 10) : 0;
    free(text);
    return number;
}

static bool has_label(const char *chip, const char *label, Error *list)
{
    char path[PATH_MAX];
    char device[PATH_MAX];
    Error ignored;
    if (!file_join_path(path, chip, "device", &ignored) || !realpath(path, device) ||
        !file_join_path(path, device, "name", &ignored))
        return false;
    char *name = file_read_text(path, 4096, &ignored);
    const char *last = strrchr(device, '/') + 1;
    const bool matches = strstr(last, label) || (name && strcmp(text_trim(name), label) == 0);
    error_append(list, " %s", last);
    free(name);
    return matches;
}

bool pwm_open(Pwm *pwm, const char *label, int channel, Error *error)
{
    Error list = {0};
    char chip[PATH_MAX] = "";
    int matches = 0;
    glob_t chips = {0};
    glob("/sys/class/pwm/pwmchip*", 0, NULL, &chips);
    for (size_t i = 0; i < chips.gl_pathc; i++)
        if (has_label(chips.gl_pathv[i], label, &list) && matches++ == 0)
            snprintf(chip, sizeof chip, "%s", chips.gl_pathv[i]);
    globfree(&chips);
    if (matches != 1)
        return FAIL(error, ERROR_FAILED, "%d PWM chips match %s; there are:%s", matches, label,
                    *list.message ? list.message : " none");
    char name[32];
    char enable[PATH_MAX];
    snprintf(name, sizeof name, "pwm%d", channel);
    if (!file_join_path(pwm->folder, chip, name, error) ||
        !file_join_path(enable, pwm->folder, "enable", error) ||
        (!file_is_folder(pwm->folder) && !write_number(chip, "export", channel, error)))
        return false;
    for (int tries = 0; tries < 100 && access(enable, W_OK) != 0; tries++)
        usleep(10000); // udev opens a new channel to its group a moment later
    if (access(enable, W_OK) != 0)
        return FAIL(error, ERROR_FAILED, "%s: %s", enable, strerror(errno));
    // A PCA9685's channels come up enabled, and share a period that cannot change while any is.
    return read_number(pwm->folder, "period") == PERIOD_NS || !read_number(pwm->folder, "enable") ||
           write_number(pwm->folder, "enable", 0, error);
}

bool pwm_set(Pwm *pwm, int pulse_us, Error *error)
{
    const bool first = pwm->pulse_us == 0;
    if (pulse_us == pwm->pulse_us)
        return true;
    pwm->pulse_us = pulse_us;
    return (!first || write_number(pwm->folder, "period", PERIOD_NS, error)) &&
           write_number(pwm->folder, "duty_cycle", 1000 * pulse_us, error) &&
           (!first || write_number(pwm->folder, "enable", 1, error));
}
