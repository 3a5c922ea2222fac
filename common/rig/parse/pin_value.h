// Reads the value of a key that names a pin, such as `!GPIO4`, `D2 pull-down` or `A0 below 100`.
#pragma once

#include "common/base/io/ini_file.h"
#include "common/rig/wiring.h"

// Fills in the pin. One that is written with an A gets the number that it has on an Uno.
bool pin_value_read(const IniEntry *entry, Pin *pin, Error *error);
