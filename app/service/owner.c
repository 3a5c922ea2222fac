// Passes a command from owner to owner, and ends one that is left without.
#include "app/service/owner.h"

#include "app/commands/table.h"

static void set_client(CommandOwner *owner, Client *client, json_t *id)
{
    if (owner->client)
        owner->client->is_owner = false;
    if (client)
        client->is_owner = true;
    owner->client = client;
    json_decref(owner->request_id);
    owner->request_id = json_incref(id);
    owner->grace_timer = sd_event_source_disable_unref(owner->grace_timer);
}

void owner_begin(CommandOwner *owner, const Command *command, Client *client, json_t *id)
{
    owner->command = command;
    set_client(owner, client, id);
}

void owner_end(CommandOwner *owner, const json_t *reply)
{
    if (owner->client)
        client_send_with_id(owner->client, json_deep_copy(reply), owner->request_id);
    owner_begin(owner, NULL, NULL, NULL);
}

void owner_release(CommandOwner *owner)
{
    json_decref(owner->request_id);
    sd_event_source_disable_unref(owner->grace_timer);
}

static void abandon(CommandOwner *owner)
{
    set_client(owner, NULL, NULL);
    robot_abandon(app_robot(owner->app));
    // A jog plans before it moves. The other commands plan while they move, and must come to rest.
    if (owner->command == &COMMAND_JOG)
        cancel_request(
            app_cancel_token(owner->app),
            &(Error){.kind = ERROR_FAILED, .message = "ended, since nobody is left to follow it"});
}

static int on_grace_over(sd_event_source *source, uint64_t now_us, void *owner)
{
    (void)source, (void)now_us;
    abandon(owner);
    return 0;
}

void owner_leave(CommandOwner *owner, sd_event *loop)
{
    Robot *robot = app_robot(owner->app);
    const uint64_t grace_us = (uint64_t)owner->client->grace_s * 1000000;
    const bool can_wait = owner->command->can_pause || robot_prompt(robot) != PROMPT_NONE;
    set_client(owner, NULL, NULL);
    if (grace_us && can_wait &&
        sd_event_add_time_relative(loop, &owner->grace_timer, CLOCK_MONOTONIC, grace_us, 0,
                                   on_grace_over, owner) >= 0)
        robot_set_unattended(robot, true);
    else
        abandon(owner);
}

void owner_note_result(const CommandOwner *owner)
{
    if (owner->grace_timer)
        robot_set_unattended(app_robot(owner->app), true);
}

static bool can_be_replaced(const CommandOwner *owner)
{
    return owner->client ? owner->client->grace_s > 0 : owner->grace_timer != NULL;
}

bool owner_replace(CommandOwner *owner, Client *client, json_t *id, Error *error)
{
    if (!can_be_replaced(owner))
        return FAIL(error, ERROR_FAILED, "no command can be resumed");
    const Error replaced = {.kind = ERROR_CANCELLED, .message = "another request has taken over"};
    if (owner->client)
        client_send_with_id(owner->client, protocol_reply(NULL, &replaced), owner->request_id);
    set_client(owner, client, id);
    robot_set_unattended(app_robot(owner->app), false);
    return true;
}

const char *owner_word(const CommandOwner *owner, const Client *client)
{
    if (client == owner->client)
        return "you";
    if (!can_be_replaced(owner))
        return "other";
    return owner->client ? "shared" : "away";
}
