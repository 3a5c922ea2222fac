// Reads small files under /sys.
#include "controller/doctor/host/sysfs.h"

#include "common/base/io/file.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

TextExcerpt sysfs_read(const char *sys, const char *pattern)
{
    char path[PATH_MAX];
    Error ignored;
    glob_t found = {0};
    char *text = file_join_path(path, sys, pattern, &ignored) && glob(path, 0, NULL, &found) == 0
                     ? file_read_text(found.gl_pathv[0], 4096, &ignored)
                     : NULL;
    const char *trimmed = text ? text_trim(text) : "";
    const TextExcerpt excerpt = text_quote(trimmed);
    free(text);
    globfree(&found);
    return excerpt;
}
