// The questions of `init`, in their order.
#pragma once

#include "app/cli/init/machine.h"

// Asks about a machine that has only its name, and fills in the rest. Fails as ask_text does.
bool questions_ask(Interview *interview, Machine *machine);
