// The command `init`. Only the command line has it, since it asks its questions on the terminal.
#pragma once

#include "app/commands/command.h"

extern const Command COMMAND_INIT;
