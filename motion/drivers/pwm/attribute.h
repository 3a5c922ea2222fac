// Numbers in sysfs files. Tests replace both functions with a model of the kernel.
#pragma once

#include "common/base/error.h"

// Returns 0 if the file cannot be read.
long attribute_read(const char *folder, const char *name);
// Fails if the kernel refuses the number.
bool attribute_write(const char *folder, const char *name, long number, Error *error);
