// Look-ups in a sketch's commands.
#include "common/rig/sketch/commands.h"

#include <string.h>

int sketch_command_named(const SketchCommands *sketch, const char *name)
{
    for (int command = 1; command <= sketch->count; command++)
        if (strcmp(sketch->at[command].name, name) == 0)
            return command;
    return 0;
}

int sketch_command_joint(const SketchCommands *sketch, int command)
{
    const Turn turn = sketch->at[sketch->at[command].turn.quarters ? command : 1].turn;
    return joint_of_wrist(arm_at(turn.face));
}

int sketch_command_quarters(const SketchCommands *sketch, int command)
{
    const int quarters = sketch->at[command].turn.quarters;
    return quarters == 3 ? -1 : quarters;
}
