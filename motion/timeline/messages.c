// Makes and checks the batches of a sketch's commands.
#include "motion/timeline/messages.h"

#include "common/base/clock.h"

static int32_t travel_steps(const Rig *rig, int command)
{
    const SketchCommands *sketch = &rig->kinematics.sketch;
    return sketch_command_quarters(sketch, command) *
           rig->wiring.motors[sketch_command_joint(sketch, command)].steps_per_turn / 4;
}

static bool is_in(SketchRoutine routine, int command)
{
    return command >= routine.first && command < routine.first + routine.count;
}

// A grip holds the cube only once its last command has ended.
static bool leaves_cube_loose(const SketchCommands *sketch, int command)
{
    const SketchRoutine grip = sketch->routines[ROUTINE_GRIP];
    return is_in(sketch->routines[ROUTINE_RELEASE], command) ||
           is_in(sketch->routines[ROUTINE_HOME_EMPTY], command) ||
           (is_in(grip, command) && is_in(grip, command + 1));
}

BatchList messages_compile(const Rig *rig, int command, int32_t from_steps, int64_t duration_ns)
{
    const SketchCommands *sketch = &rig->kinematics.sketch;
    const Batch batch = {.count = 1,
                         .segments = {{.joint = sketch_command_joint(sketch, command),
                                       .from_steps = from_steps,
                                       .target_steps = from_steps + travel_steps(rig, command),
                                       .duration_ns = duration_ns,
                                       .command = command}},
                         .hand_holds = leaves_cube_loose(sketch, command),
                         .message = {.count = 1, .commands = {(uint8_t)command}}};
    return (BatchList){.count = 1, .batches = {batch}};
}

bool messages_join(const SketchCommands *sketch, Batch *batch, int command)
{
    SketchMessage *message = &batch->message;
    if (message->count >= sketch->message_moves)
        return false;
    if (!sketch_is_move(sketch, message->commands[0]))
        return false;
    if (!sketch_is_move(sketch, command))
        return false;
    message->commands[message->count++] = (uint8_t)command;
    return true;
}

bool messages_check(const Rig *rig, const BatchList *list, int64_t free_ns, Error *error)
{
    const SketchCommands *sketch = &rig->kinematics.sketch;
    const Segment *segment = list->batches[0].segments;
    const bool is_single = list->count == 1 && list->batches[0].count == 1;
    const int command = is_single ? segment->command : 0;
    if (command < 1 || command > sketch->count)
        return FAIL(error, ERROR_FAILED, "a sketch makes only the moves in [move_ms]");
    if (segment->joint != sketch_command_joint(sketch, command))
        return FAIL(error, ERROR_FAILED, "%s is on the wrong joint", sketch->at[command].name);
    if (segment->target_steps - segment->from_steps != travel_steps(rig, command))
        return FAIL(error, ERROR_FAILED, "%s turns the wrong way", sketch->at[command].name);
    if (segment->duration_ns < sketch->at[command].ms * NS_PER_MS)
        return FAIL(error, ERROR_FAILED, "%s has too little time", sketch->at[command].name);
    if (segment->start_ns < free_ns)
        return FAIL(error, ERROR_FAILED, "a sketch carries out one command at a time");
    return true;
}
