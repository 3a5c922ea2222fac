// The console's TCP connections. A new one may bring a stop, so room is always made for it.
#pragma once

#include "app/web/bridge.h"
#include "common/base/io/address.h"

// One address cannot take every place, so that it pushes out only its own connections.
enum { CONNECTIONS_MAX = 256, CONNECTIONS_AN_ADDRESS_MAX = 192 };

typedef struct {
    struct MHD_Connection *handle; // NULL for a free place
    AddressHost peer;
    int64_t active_ns; // when it was opened, or its last request began
} Connection;

// Starts zeroed, but for the bridges.
typedef struct {
    const Bridges *bridges;
    Connection items[CONNECTIONS_MAX];
} Connections;

// libmicrohttpd's callback for a connection that opens or closes, with Connections for its context.
// With no place free, it shuts down the connection that has been idle or unfinished for longest.
void connections_notify(void *context, struct MHD_Connection *handle, void **state,
                        enum MHD_ConnectionNotificationCode change);
// Notes that a request has begun on this connection.
void connections_touch(Connections *connections, const struct MHD_Connection *handle);
