// What the kernel says about the computer. `sys` is where sysfs is mounted.
#pragma once

#include "common/base/io/text.h"

// The first file that matches, or an empty text.
TextExcerpt sysfs_read(const char *sys, const char *pattern);
