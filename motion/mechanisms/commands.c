// Makes and checks the groups of a sketch's commands.
#include "motion/mechanisms/commands.h"

#include "common/rig/sketch/axial.h"

#include <string.h>

Group commands_group(const Kinematics *kinematics, const Pose *pose, int command)
{
    const SketchCommands *sketch = &kinematics->sketch;
    const int joint = sketch_command_joint(sketch, command);
    return (Group){.count = 1,
                   .actions = {{.joint = joint,
                                .from = pose->at[joint],
                                .to = pose->at[joint] + sketch_command_quarters(sketch, command),
                                .duration_ms = sketch->at[command].ms,
                                .command = command}}};
}

bool commands_check_group(const Kinematics *kinematics, const Pose *pose, const Group *group,
                          Error *error)
{
    const int command = group->count == 1 ? group->actions[0].command : 0;
    if (command < 1 || command > kinematics->sketch.count)
        return FAIL(error, ERROR_FAILED, "it is not one of the sketch's commands");
    const Group expected = commands_group(kinematics, pose, command);
    if (memcmp(group->actions, expected.actions, sizeof(Action)) != 0)
        return FAIL(error, ERROR_FAILED, "%s has another turn or time than the rig file gives it",
                    kinematics->sketch.at[command].name);
    return true;
}

Effect commands_effect(const Kinematics *kinematics, int command)
{
    const Turn turn = kinematics->sketch.at[command].turn;
    Effect effect = {.axis = face_axis(turn.face)};
    if (!turn.quarters)
        return effect;
    const LayerTurns turns = axial_layer_turns(turn, kinematics->size);
    for (int layer = 0; layer < kinematics->size; layer++)
        effect.quarters[layer] = turns >> 2 * layer & 3;
    return effect;
}

bool commands_add(const Kinematics *kinematics, int command, Pose *pose, Plan *plan, Error *error)
{
    const Group group = commands_group(kinematics, pose, command);
    group_apply(&group, pose);
    return plan_add(plan, &group, error);
}

bool commands_add_axial(const Kinematics *kinematics, Turn turn, Pose *pose, Plan *plan,
                        Error *error)
{
    AxialTable table;
    uint8_t moves[LAYER_TURNS_COUNT];
    axial_init(&table, &kinematics->sketch, kinematics->size);
    const int count = axial_moves(&table, turn, moves);
    for (int i = 0; i < count; i++)
        if (!commands_add(kinematics, moves[i], pose, plan, error))
            return false;
    return true;
}

bool commands_add_routine(const Kinematics *kinematics, SketchRoutine routine, RigState *state,
                          Plan *plan, Error *error)
{
    for (int command = routine.first; command < routine.first + routine.count; command++) {
        const Turn turn = kinematics->sketch.at[command].turn;
        if (!commands_add(kinematics, command, &state->pose, plan, error))
            return false;
        state->orientation =
            symmetry_compose(state->orientation, symmetry_about(turn.face, turn.quarters));
    }
    return true;
}
