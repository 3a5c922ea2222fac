// Finds a GPIO chip by its label.
#include "motion/drivers/gpio/lines.h"

#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>

static bool is_wanted(const char *found, const char *label)
{
    if (*label)
        return strcmp(found, label) == 0;
    return strcmp(found, "pinctrl-bcm2835") == 0 || strcmp(found, "pinctrl-bcm2711") == 0 ||
           strcmp(found, "pinctrl-rp1") == 0;
}

bool lines_find_chip(const char *label, char path[PATH_MAX], Error *error)
{
    error_record(error, ERROR_FAILED, "no GPIO chip is labelled %s",
                 *label ? label : "as a Raspberry Pi's");
    glob_t chips = {0};
    bool found = false;
    bool is_denied = false;
    glob("/dev/gpiochip*", 0, NULL, &chips);
    for (size_t i = 0; i < chips.gl_pathc && !found; i++) {
        char own[64];
        const bool readable = lines_chip_label(chips.gl_pathv[i], own, sizeof own);
        is_denied |= !readable && errno == EACCES;
        error_append(error, "; %s: %s", chips.gl_pathv[i], readable ? own : strerror(errno));
        found = readable && is_wanted(own, label);
        snprintf(path, PATH_MAX, "%s", chips.gl_pathv[i]);
    }
    if (is_denied)
        error_advise(error, "run sudo adduser $USER gpio, and log in again");
    else if (chips.gl_pathc)
        error_advise(error, "set chip in [gpio] to one of those labels");
    else
        error_advise(error, "this computer has no GPIO: use a Raspberry Pi, or a board on USB");
    globfree(&chips);
    return found;
}
