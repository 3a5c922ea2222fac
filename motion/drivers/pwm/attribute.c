// Reads and writes numbers in sysfs files.
#include "motion/drivers/pwm/attribute.h"

#include "common/base/io/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

long attribute_read(const char *folder, const char *name)
{
    char path[PATH_MAX];
    Error ignored;
    char *text =
        file_join_path(path, folder, name, &ignored) ? file_read_text(path, 4096, &ignored) : NULL;
    const long number = text ? strtol(text, NULL, 10) : 0;
    free(text);
    return number;
}

bool attribute_write(const char *folder, const char *name, long number, Error *error)
{
    char path[PATH_MAX];
    if (!file_join_path(path, folder, name, error))
        return false;
    const int file = open(path, O_WRONLY | O_CLOEXEC);
    if (file < 0)
        return FAIL(error, ERROR_FAILED, "%s: %s%s", path, strerror(errno),
                    errno == EACCES ? "; run sudo adduser $USER gpio, and log in again" : "");
    const bool ok = dprintf(file, "%ld", number) > 0;
    if (!ok)
        error_record(error, ERROR_FAILED, "%s: %s", path, strerror(errno));
    close(file);
    return ok;
}
