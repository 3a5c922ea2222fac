// The questions of `init` about pins. Each suggests pins that are free, and refuses an answer with
// which the rig file would not load.
#pragma once

#include "app/cli/init/machine.h"

// Asks where each motor, the enable line, the sensors and the emergency stop are connected. Fails
// as ask_text does.
bool pin_questions_ask(Interview *interview, Machine *machine);
