// The owner of the running command: the client that answers its questions, and gets its reply. An
// owner that has a grace period may go away, and be replaced within that time.
#pragma once

#include "app/commands/command.h"
#include "app/service/socket/client.h"

typedef struct {
    App *app;
    const Command *command; // that is running, or NULL
    Client *client; // NULL if it has gone, or if the service itself asked
    json_t *request_id; // that the client's events and reply carry
    sd_event_source *grace_timer; // exists while the command waits for a new owner
} CommandOwner;

// Makes a client, which may be NULL, the owner of a command that begins. It copies the id.
void owner_begin(CommandOwner *owner, const Command *command, Client *client, json_t *id);
// Sends the owner, if there is one, the command's reply, which it only borrows. Then there is no
// command and no owner.
void owner_end(CommandOwner *owner, const json_t *reply);
// Frees what the owner holds.
void owner_release(CommandOwner *owner);
// Says that the owner's client has gone. The command waits for a new owner if it may, and otherwise
// ends as soon as the robot can rest.
void owner_leave(CommandOwner *owner, sd_event *loop);
// Says that an attempt or a calibration step has ended. While the owner is away, a press of the
// start button lets the robot go on only that far.
void owner_note_result(const CommandOwner *owner);
// Makes a client the owner in the place of one that has a grace period, which is told so if it is
// still there. Fails if there is no such owner.
bool owner_replace(CommandOwner *owner, Client *client, json_t *id, Error *error);
// Returns whose the command is, as this client sees it: "you", "other", "shared" if another has it
// but can be replaced, or "away" while it waits for a new owner.
const char *owner_word(const CommandOwner *owner, const Client *client);
