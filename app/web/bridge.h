// A bridge: one client of the service on behalf of one HTTP response, which streams what the
// service says. When either end goes, so does the other.
#pragma once

#include "app/service/socket/clients.h"

#include <microhttpd.h>

enum { BRIDGES_MAX = 40, SESSIONS_MAX = 16, SESSION_NAME_BYTES = 33 };

typedef struct Bridges Bridges;

typedef struct {
    Bridges *all; // NULL for a free place
    struct MHD_Connection *connection;
    char session[SESSION_NAME_BYTES]; // empty for a single call, which ends with its reply
    int64_t client; // its serial number
    uint64_t sent_bytes; // in all, to the service
    int socket;
    sd_event_source *from_service, *from_browser;
    Buffer to_service, lines, to_browser;
    bool is_suspended, has_ended;
} Bridge;

struct Bridges {
    Clients *clients;
    void (*wake)(void *context); // the HTTP server has work
    void *context;
    Bridge items[BRIDGES_MAX];
};

// Returns a response, which owns its new bridge, or NULL if there are too many. With a `request` it
// is a single call, and otherwise a session of server-sent events.
struct MHD_Response *bridges_open(Bridges *bridges, struct MHD_Connection *connection,
                                  const json_t *request);
// Returns the bridge of a live session, or NULL if there is no such session.
Bridge *bridges_find(Bridges *bridges, const char *session);
// Passes a request on to the service. Returns false if too much is waiting already.
bool bridge_send(Bridge *bridge, const json_t *request);
// Carries out a stop for a session, ahead of its waiting calls, and replies on the session. False,
// with nothing done, if the service has dropped the session's client.
bool bridge_stop(Bridge *bridge, const json_t *request);
// Returns whether a session or a call is under way on this connection.
bool bridges_use(const Bridges *bridges, const struct MHD_Connection *connection);
// Lets every response finish.
void bridges_end(Bridges *bridges);
