// The commands of the command line: those of the table, `init` and `daemon`.
#pragma once

#include "app/commands/command.h"
#include "app/commands/table.h"

// Returns the command at this index, in the order of --help, or NULL for the one after the last.
const Command *cli_command_at(size_t index);
