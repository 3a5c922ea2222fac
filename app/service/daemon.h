// The command `daemon`, which runs the service.
#pragma once

#include "app/commands/command.h"

extern const Command COMMAND_DAEMON;
