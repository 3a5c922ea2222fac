// disable: switches the motors off after a crash.
#include "app/commands/command.h"
#include "app/core/reply.h"
#include "controller/robot/latch/last_rig.h"

static json_t *names_of(unsigned joints)
{
    json_t *names = json_array();
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        if (joints >> joint & 1)
            json_array_append_new(names, json_string(joint_name(joint).text));
    return names;
}

static bool disable(App *app, const json_t *parameters, json_t **result, Error *error)
{
    (void)app, (void)parameters;
    bool found = false;
    bool has_sketch = false;
    unsigned still_on = 0;
    if (!last_rig_disable(&found, &has_sketch, &still_on, error))
        return false;
    *result = json_pack("{sb so*}", "disabled", found && !has_sketch, "sketch",
                        has_sketch ? json_true() : NULL);
    if (still_on)
        json_object_set_new(*result, "still_on", names_of(still_on));
    return reply_made(*result, error);
}

const Command COMMAND_DISABLE = {
    .name = "disable",
    .summary = "Switch off the stepper drivers that a crash left on",
    .usage = "[--json]",
    .examples = "fourfold disable",
    .parameters = (const Parameter *const[]){NULL},
    .handler = disable,
};
