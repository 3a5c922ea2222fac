// Adds `daemon` to the table's commands.
#include "app/cli/commands.h"

#include "app/service/daemon.h"

const Command *cli_command_at(size_t index)
{
    size_t daemon_index = 0; // it is listed just before reload
    while (USER_COMMANDS[daemon_index] != &COMMAND_RELOAD)
        daemon_index++;
    if (index == daemon_index)
        return &COMMAND_DAEMON;
    return USER_COMMANDS[index < daemon_index ? index : index - 1];
}
