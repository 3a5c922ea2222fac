// A sketch's commands as batches. Each command is one batch. The first batch of a message also
// lists the commands that are sent with it, and whose own batches follow.
#pragma once

#include "common/rig/rig.h"
#include "motion/timeline/batch_list.h"

// Returns the batch of a command that is a message by itself. It starts at time 0, with its joint
// at `from_steps`, and takes `duration_ns`.
BatchList messages_compile(const Rig *rig, int command, int32_t from_steps, int64_t duration_ns);
// Adds a command to the batch's message, if the sketch takes it there. Returns whether it does.
bool messages_join(const SketchCommands *sketch, Batch *batch, int command);
// Fails unless the list is one of the sketch's commands, and starts at or after `free_ns`.
bool messages_check(const Rig *rig, const BatchList *list, int64_t free_ns, Error *error);
