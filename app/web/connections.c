// Keeps count of the console's TCP connections, and chooses which to close when there are too many.
#include "app/web/connections.h"

#include "common/base/clock.h"

#include <string.h>

_Static_assert((int)BRIDGES_MAX < (int)CONNECTIONS_AN_ADDRESS_MAX, "some connection can be closed");

// Returns a handle's connection, or for NULL a free place. Returns NULL if there is none.
static Connection *find(Connections *connections, const struct MHD_Connection *handle)
{
    for (Connection *each = connections->items; each < connections->items + CONNECTIONS_MAX; each++)
        if (each->handle == handle)
            return each;
    return NULL;
}

static bool is_from(const Connection *connection, const AddressHost *peer)
{
    return connection->handle && (!peer || strcmp(connection->peer.text, peer->text) == 0);
}

// Frees a place of this peer, or of any if that is NULL. Sessions and calls under way are spared.
static void close_oldest(Connections *connections, const AddressHost *peer)
{
    Connection *oldest = NULL;
    for (Connection *each = connections->items; each < connections->items + CONNECTIONS_MAX; each++)
        if (is_from(each, peer) && (!oldest || each->active_ns < oldest->active_ns) &&
            !bridges_use(connections->bridges, each->handle))
            oldest = each;
    if (!oldest)
        return;
    // The HTTP server sees the connection end, and closes its descriptor.
    shutdown(MHD_get_connection_info(oldest->handle, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd,
             SHUT_RDWR);
    oldest->handle = NULL;
}

static void add(Connections *connections, struct MHD_Connection *handle)
{
    const struct sockaddr *from =
        MHD_get_connection_info(handle, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
    Address address = {0};
    memcpy(&address, from, from->sa_family == AF_INET ? sizeof address.v4 : sizeof address.v6);
    const AddressHost peer = address_host(&address);
    int own = 0;
    for (int i = 0; i < CONNECTIONS_MAX; i++)
        own += is_from(&connections->items[i], &peer);
    if (own >= CONNECTIONS_AN_ADDRESS_MAX)
        close_oldest(connections, &peer);
    else if (!find(connections, NULL))
        close_oldest(connections, NULL);
    Connection *place = find(connections, NULL);
    if (place)
        *place = (Connection){handle, peer, clock_real_ns()};
}

void connections_notify(void *context, struct MHD_Connection *handle, void **state,
                        enum MHD_ConnectionNotificationCode change)
{
    (void)state;
    Connection *known = find(context, handle);
    if (change == MHD_CONNECTION_NOTIFY_STARTED)
        add(context, handle);
    else if (known)
        known->handle = NULL;
}

void connections_touch(Connections *connections, const struct MHD_Connection *handle)
{
    Connection *known = find(connections, handle);
    if (known)
        known->active_ns = clock_real_ns();
}
