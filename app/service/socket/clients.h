// The connections of the control socket. A new one may bring a stop, so room is always made for it.
#pragma once

#include "app/service/socket/client.h"

// Newcomers have places of their own, so that idle connections push no client out.
enum { CLIENTS_MAX = 64, NEWCOMERS_MAX = 256, CLIENT_PLACES = CLIENTS_MAX + NEWCOMERS_MAX + 1 };

typedef struct {
    ClientHandlers handlers; // first, so that a client's handlers are also its Clients
    sd_event *loop;
    sd_event_source *listener, *tick;
    int64_t admitted;
    Client items[CLIENT_PLACES];
} Clients;

// Starts to accept connections. Fill in the first two fields before.
bool clients_listen(Clients *clients, int listener, Error *error);
// Drops every client, and accepts no more.
void clients_release(Clients *clients);
// Takes over a connected socket of the console, and returns its client's serial number.
int64_t clients_admit(Clients *clients, int socket);
// Returns the client with that serial number, or NULL if it has gone.
Client *clients_find(Clients *clients, int64_t serial);
