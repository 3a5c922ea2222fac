// A set of GPIO lines, through either libgpiod 1.6 or 2.x. Bit i of a PinSet is the
// DeviceSetup's lines[i].
#pragma once

#include "common/base/error.h"
#include "motion/drivers/requests.h"

#include <limits.h>
#include <stddef.h>

typedef struct Lines Lines;

// Gives the path of the chip with this label; chips' numbers vary. An empty label finds the chip of
// a Raspberry Pi's header. A failure lists the chips that there are.
bool lines_find_chip(const char *label, char path[PATH_MAX], Error *error);

// Takes the setup's lines from the kernel. Outputs start inactive, and inputs are pulled up.
// Returns the lines for lines_free, or NULL.
Lines *lines_open(const char *chip_path, const DeviceSetup *setup, Error *error);
// Gives the lines back to the kernel, and frees `lines`, which may be NULL.
void lines_free(Lines *lines);
// Sets every output's level. Returns false with errno set. It neither allocates nor formats, so a
// real-time thread may call it.
bool lines_write(Lines *lines, PinSet levels);
// Gives every input's level. Returns false with errno set. A real-time thread may call it.
bool lines_read(Lines *lines, PinSet *levels);
// Copies the chip's label into `label`. Returns false with errno set.
bool lines_chip_label(const char *chip_path, char *label, size_t room);
