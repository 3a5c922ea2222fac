// Adds `init` and `daemon` to the table's commands.
#include "app/cli/commands.h"

#include "app/cli/init/init.h"
#include "app/service/daemon.h"

const Command *cli_command_at(size_t index)
{
    // Each is listed just before one of the table's.
    static const struct {
        const Command *own, *before;
    } added[] = {{&COMMAND_INIT, &COMMAND_DEVICES}, {&COMMAND_DAEMON, &COMMAND_RELOAD}};
    for (const Command *const *command = USER_COMMANDS; *command; command++) {
        for (size_t i = 0; i < sizeof added / sizeof *added; i++)
            if (added[i].before == *command && index-- == 0)
                return added[i].own;
        if (index-- == 0)
            return *command;
    }
    return NULL;
}
