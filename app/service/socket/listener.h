// The service's listening socket: the one that systemd passed, or one of its own.
#pragma once

#include "common/base/error.h"

typedef struct {
    int socket;
    bool is_own;
} Listener;

// Takes systemd's socket, or makes one. End the listener with listener_close, also after a failure.
bool listener_open(Listener *listener, Error *error);
// Closes the socket, and removes its file if that is the listener's own.
void listener_close(Listener *listener);
