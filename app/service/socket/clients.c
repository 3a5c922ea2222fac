// Accepts connections, and chooses which to drop when there are too many.
#include "app/service/socket/clients.h"

#include "common/base/clock.h"

#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { TICK_US = 20000, NEWCOMER_GRACE_MS = 20 };

static bool awaits_something(const Client *client)
{
    return client->jobs || client->subscribed;
}

static bool goes_before(const Client *one, const Client *other)
{
    if (awaits_something(one) != awaits_something(other))
        return awaits_something(other);
    return one->heard_ns < other->heard_ns;
}

// Returns the newcomer, or the other client, that must go before another is added, or NULL.
static Client *surplus(Clients *clients, bool of_newcomers)
{
    Client *chosen = NULL;
    int count = 0;
    for (Client *client = clients->items; client < clients->items + CLIENT_PLACES; client++) {
        if (!client->source || client->is_newcomer != of_newcomers)
            continue;
        count++;
        if (!client->is_owner && (!chosen || goes_before(client, chosen)))
            chosen = client;
    }
    return count >= (of_newcomers ? NEWCOMERS_MAX : CLIENTS_MAX) ? chosen : NULL;
}

static void count_as_client(Clients *clients, Client *newcomer)
{
    Client *leaving = surplus(clients, false);
    if (leaving)
        client_drop(leaving);
    newcomer->is_newcomer = false;
}

static void serve(Clients *clients, Client *client, bool hung_up)
{
    client_serve(client, hung_up);
    if (client->is_newcomer && client->served_bytes)
        count_as_client(clients, client);
}

static int on_ready(sd_event_source *source, int socket, uint32_t events, void *context)
{
    (void)source, (void)socket;
    Client *client = context;
    serve((Clients *)client->handlers, client, events & (EPOLLHUP | EPOLLERR));
    return 0;
}

static int on_tick(sd_event_source *source, uint64_t now_us, void *context)
{
    (void)now_us;
    Clients *clients = context;
    for (Client *client = clients->items; client < clients->items + CLIENT_PLACES; client++)
        if (client->source)
            client_tick(client);
    sd_event_source_set_enabled(clients->listener, SD_EVENT_ON);
    return sd_event_source_set_time_relative(source, TICK_US);
}

// Takes over the socket. There is always a free place. NULL if the loop cannot watch it.
static Client *add_newcomer(Clients *clients, int socket, int uid)
{
    Client *client = clients->items;
    while (client->source)
        client++;
    sd_event_source *own = NULL;
    if (sd_event_add_io(clients->loop, &own, socket, EPOLLIN, on_ready, client) < 0) {
        close(socket);
        return NULL;
    }
    *client = (Client){.handlers = &clients->handlers,
                       .source = own,
                       .socket = socket,
                       .uid = uid,
                       .serial = ++clients->admitted,
                       .allowance = CLIENT_LINES_A_TICK,
                       .heard_ns = clock_real_ns(),
                       .is_newcomer = true};
    return client;
}

int64_t clients_admit(Clients *clients, int socket)
{
    Client *client = add_newcomer(clients, socket, -1);
    if (!client)
        return 0;
    count_as_client(clients, client);
    client_serve(client, false);
    return clients->admitted;
}

Client *clients_find(Clients *clients, int64_t serial)
{
    for (Client *client = clients->items; client < clients->items + CLIENT_PLACES; client++)
        if (client->source && client->serial == serial)
            return client;
    return NULL;
}

// With no room yet, or no descriptor, the connection waits in the kernel for the next tick.
static int on_connection(sd_event_source *source, int listener, uint32_t events, void *context)
{
    (void)events;
    Clients *clients = context;
    Client *leaving = surplus(clients, true);
    if (leaving && clock_real_ns() < leaving->heard_ns + NEWCOMER_GRACE_MS * NS_PER_MS)
        return sd_event_source_set_enabled(source, SD_EVENT_OFF);
    if (leaving)
        client_drop(leaving);
    const int socket = accept4(listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (socket < 0)
        return sd_event_source_set_enabled(source, SD_EVENT_OFF);
    struct ucred peer = {0};
    getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    Client *client = add_newcomer(clients, socket, (int)peer.uid);
    if (client)
        serve(clients, client, false);
    return 0;
}

bool clients_listen(Clients *clients, int listener, Error *error)
{
    int status = sd_event_add_io(clients->loop, &clients->listener, listener, EPOLLIN,
                                 on_connection, clients);
    if (status >= 0)
        status = sd_event_add_time_relative(clients->loop, &clients->tick, CLOCK_MONOTONIC, 0,
                                            TICK_US / 4, on_tick, clients);
    if (status >= 0)
        status = sd_event_source_set_enabled(clients->tick, SD_EVENT_ON);
    return status >= 0 || FAIL(error, ERROR_FAILED, "cannot listen: %s", strerror(-status));
}

void clients_release(Clients *clients)
{
    for (Client *client = clients->items; client < clients->items + CLIENT_PLACES; client++)
        if (client->source)
            client_drop(client);
    sd_event_source_disable_unref(clients->listener);
    sd_event_source_disable_unref(clients->tick);
}
