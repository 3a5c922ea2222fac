// disable: switches the motors off after a crash.
#include "app/commands/command.h"
#include "app/core/reply.h"
#include "controller/robot/latch/last_rig.h"

static bool disable(App *app, const json_t *parameters, json_t **result, Error *error)
{
    (void)app, (void)parameters;
    bool found = false;
    bool has_sketch = false;
    if (!last_rig_disable(&found, &has_sketch, error))
        return false;
    *result = json_pack("{sb so*}", "disabled", found && !has_sketch, "sketch",
                        has_sketch ? json_true() : NULL);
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
