// One connection to the service. Its lines are served at a limited rate, but a stop skips the
// queue.
#pragma once

#include "app/service/socket/protocol.h"

#include <systemd/sd-event.h>

enum { CLIENT_LINES_A_TICK = 20 };

typedef struct Client Client;

typedef struct {
    // The line is not ended by a NUL.
    void (*on_line)(void *context, Client *client, const char *line, size_t length);
    // Carries out a request for which protocol_is_stop holds. Returns its reply, which the caller
    // owns.
    json_t *(*on_stop)(void *context, const json_t *request);
    void (*on_gone)(void *context, Client *client);
    void *context;
} ClientHandlers;

struct Client {
    const ClientHandlers *handlers;
    sd_event_source *source; // NULL for a free place
    int socket;
    int uid; // -1 for one of the console
    int64_t serial; // no other client has had it
    Buffer in, out;
    // Places in all that it has sent: the ends of what has been served, of what has been searched
    // for a stop, and of what a stop has overtaken.
    uint64_t served_bytes, searched_bytes, overtaken_bytes;
    int allowance; // of lines, until the next tick; a long line leaves a debt
    int64_t heard_ns;
    bool is_newcomer; // it does not count as a client until it has sent a whole line
    bool has_finished; // it will send no more
    bool is_broken;
    bool subscribed, follows_motion, follows_snapshots;
    int grace_s; // how long its command waits for a new owner, once it has gone
    int jobs; // in the background, that have yet to reply
    bool is_owner; // it waits for its command's end
};

// Reads and serves what the client's allowance lets it, and may drop the client. `hung_up` means
// both ways: a client that has closed only its sending side still gets its replies.
void client_serve(Client *client, bool hung_up);
// Renews the client's allowance, and serves what was waiting for that. It may drop the client.
void client_tick(Client *client);
// Carries out any stop that the client has sent, closes the connection, and frees its place.
void client_drop(Client *client);
// Sends a message, which it only borrows, and never blocks. A client that does not read what it is
// sent is dropped.
void client_send(Client *client, const json_t *message);
// Sends a message with this id, which may be NULL, and takes the message over.
void client_send_with_id(Client *client, json_t *message, json_t *id);
// Carries out a stop now, ahead of the first `sent_bytes` that the client has sent, and replies.
void client_stop(Client *client, const json_t *request, uint64_t sent_bytes);
// Returns whether a stop has overtaken the line that is being served, which must then move nothing.
bool client_is_overtaken(const Client *client);
