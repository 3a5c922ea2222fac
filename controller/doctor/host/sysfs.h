// What the kernel says about the computer. `sys` is where sysfs is mounted.
#pragma once

#include "common/base/io/text.h"

// Returns the trimmed contents of the first file below `sys` that matches the glob pattern, or an
// empty text.
TextExcerpt sysfs_read(const char *sys, const char *pattern);
