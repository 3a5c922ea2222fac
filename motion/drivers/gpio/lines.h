// A set of GPIO lines, through either libgpiod 1.6 or 2.x. Bit i of a set is lines[i].
#pragma once

#include "common/base/error.h"
#include "motion/drivers/requests.h"

#include <limits.h>
#include <stddef.h>

typedef struct Lines Lines;

// Finds a chip by its label, never by number. An empty label takes a Raspberry Pi's header.
bool lines_find_chip(const char *label, char path[PATH_MAX], Error *error);

// Outputs start inactive, and inputs are pulled up.
Lines *lines_open(const char *chip_path, const DeviceSetup *setup, Error *error);
void lines_free(Lines *lines);
// These neither allocate nor format; errno says why they failed.
bool lines_write(Lines *lines, PinSet levels);
bool lines_read(Lines *lines, PinSet *levels);
// False with errno set.
bool lines_chip_label(const char *chip_path, char *label, size_t room);
