// The part of a set-up that stands for the machine: its rig file and its calibrated motion.
#pragma once

#include <jansson.h>
#include <stdint.h>

// Returns a hash of all in a rig file and a calibration that bears on an attempt. Comments, layout
// and order do not, nor do the console, the display, the history or the calibrated pictures.
// `calibration` may be NULL. Histories store these keys, so the rule must never change.
int64_t machine_key(const char *rig_text, const json_t *calibration);
