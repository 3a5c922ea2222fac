// Numbers in sysfs files. Tests replace both functions with a model of the kernel.
#pragma once

#include "common/base/error.h"

// Returns the number in the file `name` of `folder`, or 0 if the file cannot be read.
long attribute_read(const char *folder, const char *name);
// Writes a number to the file `name` of `folder`. Fails if the kernel refuses it.
bool attribute_write(const char *folder, const char *name, long number, Error *error);
