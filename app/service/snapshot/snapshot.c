// Follows the running command, its open question and its series.
#include "app/service/snapshot/snapshot.h"

#include "app/core/request.h"
#include "app/service/snapshot/fields.h"
#include "common/base/clock.h"

void snapshot_init(Snapshot *snapshot)
{
    // A client may remember a serial number from before a restart, which must match nothing.
    *snapshot = (Snapshot){.serial = clock_real_ns() / NS_PER_MS};
}

static void forget_command(Snapshot *snapshot)
{
    fields_keep(&snapshot->command, NULL);
    fields_keep(&snapshot->prompt, NULL);
    fields_keep(&snapshot->next_step, NULL);
    fields_keep(&snapshot->series, NULL);
    fields_keep(&snapshot->ended, NULL);
}

void snapshot_release(Snapshot *snapshot)
{
    forget_command(snapshot);
    attempt_progress_release(&snapshot->progress);
}

void snapshot_begin(Snapshot *snapshot, const char *method, const json_t *parameters)
{
    forget_command(snapshot);
    snapshot->command = fields_pick(parameters, (const char *[]){"step", NULL});
    json_object_update_new(snapshot->command, json_pack("{ss sI}", "method", method, "serial",
                                                        (json_int_t)++snapshot->serial));
}

static void open_prompt(Snapshot *snapshot, const json_t *event)
{
    json_t *prompt = fields_omit(event, (const char *[]){"event", NULL});
    json_object_set_new(prompt, "serial", json_integer(++snapshot->serial));
    if (request_chose(event, "prompt", "step"))
        json_object_set(prompt, "next", snapshot->next_step);
    fields_keep(&snapshot->prompt, prompt);
}

static void end_command(Snapshot *snapshot, const json_t *event)
{
    json_t *ended = fields_pick(event, (const char *[]){"error", NULL});
    json_object_update(ended, snapshot->command);
    json_object_set(ended, "series", snapshot->series);
    forget_command(snapshot);
    snapshot->ended = ended;
}

bool snapshot_take(Snapshot *snapshot, const json_t *event)
{
    if (request_chose(event, "event", "notice") || request_chose(event, "event", "input") ||
        request_chose(event, "event", "amended"))
        return false;
    // The start button answers without a word, but the robot sends nothing more while it waits.
    const bool was_asking = snapshot->prompt != NULL;
    snapshot_close_prompt(snapshot);
    if (request_chose(event, "event", "motion"))
        return was_asking;
    attempt_progress_take(&snapshot->progress, event);
    if (request_chose(event, "event", "prompt"))
        open_prompt(snapshot, event);
    else if (request_chose(event, "event", "next"))
        fields_keep(&snapshot->next_step, fields_omit(event, (const char *[]){"event", NULL}));
    else if (request_chose(event, "event", "series"))
        fields_keep(&snapshot->series,
                    fields_omit(event, (const char *[]){"event", "figures", NULL}));
    else if (request_chose(event, "event", "doing"))
        json_object_set(snapshot->command, "doing", json_object_get(event, "message"));
    else if (request_chose(event, "event", "end"))
        end_command(snapshot, event);
    return true;
}

void snapshot_close_prompt(Snapshot *snapshot)
{
    fields_keep(&snapshot->prompt, NULL);
}

json_t *snapshot_json(const Snapshot *snapshot, const char *owner)
{
    json_t *command = json_copy(snapshot->command);
    json_object_set_new(command, "owner", json_string(owner));
    json_t *fields = json_pack("{so? sO? sO? sO?}", "command", command, "prompt", snapshot->prompt,
                               "series", snapshot->series, "ended", snapshot->ended);
    json_object_update_new(fields, attempt_progress_json(&snapshot->progress));
    return fields;
}
