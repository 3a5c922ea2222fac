// Passes lines between the service and HTTP responses. Each client is on a socket pair, and so has
// the limits of any other. Its lines are read only as fast as the browser takes them.
#include "app/web/bridge.h"

#include "common/base/io/text.h"
#include "common/base/maths/random.h"

#include <inttypes.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>
#include <unistd.h>

enum { BLOCK_BYTES = 32 * 1024, WAITING_BYTES_MAX = 256 * 1024, PROBE_S = 2, LOST_MS = 8000 };

static void listen_for(Bridge *bridge)
{
    const uint32_t events =
        (bridge->is_suspended ? EPOLLIN : 0U) | (buffer_size(&bridge->to_service) ? EPOLLOUT : 0U);
    sd_event_source_set_io_events(bridge->from_service, events);
    sd_event_source_set_enabled(bridge->from_service, events ? SD_EVENT_ONESHOT : SD_EVENT_OFF);
}

static void resume(Bridge *bridge)
{
    if (bridge->is_suspended) {
        MHD_resume_connection(bridge->connection);
        bridge->all->wake(bridge->all->context);
    }
    bridge->is_suspended = false;
}

static void end(Bridge *bridge)
{
    bridge->has_ended = true;
    shutdown(bridge->socket, SHUT_RDWR);
    resume(bridge);
}

static int on_service(sd_event_source *source, int socket, uint32_t events, void *context)
{
    (void)source;
    Bridge *bridge = context;
    if (!buffer_flush(&bridge->to_service, socket))
        buffer_release(&bridge->to_service);
    if (events != EPOLLOUT)
        resume(bridge);
    listen_for(bridge);
    return 0;
}

// The HTTP server does not watch a connection while that is suspended.
static int on_browser_gone(sd_event_source *source, int socket, uint32_t events, void *bridge)
{
    (void)socket, (void)events;
    end(bridge);
    return sd_event_source_set_enabled(source, SD_EVENT_OFF);
}

static bool is_event(const char *line, size_t length)
{
    json_t *message = json_loadb(line, length, 0, NULL);
    const bool is = json_object_get(message, "event");
    json_decref(message);
    return is;
}

static void pass_on(Bridge *bridge, const char *line, size_t length)
{
    const char *before = *bridge->session ? "data: " : "";
    const char *after = *bridge->session ? "\n\n" : "\n";
    Error ignored;
    bridge->has_ended |= !buffer_add(&bridge->to_browser, before, strlen(before), &ignored) ||
                         !buffer_add(&bridge->to_browser, line, length, &ignored) ||
                         !buffer_add(&bridge->to_browser, after, strlen(after), &ignored) ||
                         (!*bridge->session && !is_event(line, length));
}

static void gather(Bridge *bridge)
{
    for (bool starved = false;
         !starved && !bridge->has_ended && buffer_size(&bridge->to_browser) < BLOCK_BYTES;) {
        size_t length = 0;
        const char *line = buffer_take_line(&bridge->lines, &length);
        const size_t waiting = buffer_size(&bridge->lines);
        if (line)
            pass_on(bridge, line, length);
        else
            bridge->has_ended = !buffer_fill(&bridge->lines, bridge->socket);
        starved = !line && buffer_size(&bridge->lines) == waiting;
    }
}

static ssize_t read_response(void *context, uint64_t position, char *bytes, size_t room)
{
    (void)position;
    Bridge *bridge = context;
    Buffer *ready = &bridge->to_browser;
    gather(bridge);
    const size_t count = buffer_size(ready) < room ? buffer_size(ready) : room;
    if (count) {
        memcpy(bytes, ready->bytes + ready->start, count);
        ready->start += count;
    } else if (!bridge->has_ended) {
        MHD_suspend_connection(bridge->connection);
        bridge->is_suspended = true;
        listen_for(bridge);
    }
    return count || !bridge->has_ended ? (ssize_t)count : MHD_CONTENT_READER_END_OF_STREAM;
}

static void release(void *context)
{
    Bridge *bridge = context;
    sd_event_source_disable_unref(bridge->from_service);
    sd_event_source_disable_unref(bridge->from_browser);
    close(bridge->socket);
    buffer_release(&bridge->to_service);
    buffer_release(&bridge->lines);
    buffer_release(&bridge->to_browser);
    *bridge = (Bridge){0};
}

// A phone that leaves the network says no goodbye.
static bool watch_browser(Bridge *bridge)
{
    const int socket =
        MHD_get_connection_info(bridge->connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    setsockopt(socket, SOL_SOCKET, SO_KEEPALIVE, &(int){1}, sizeof(int));
    setsockopt(socket, IPPROTO_TCP, TCP_KEEPIDLE, &(int){PROBE_S}, sizeof(int));
    setsockopt(socket, IPPROTO_TCP, TCP_KEEPINTVL, &(int){PROBE_S}, sizeof(int));
    setsockopt(socket, IPPROTO_TCP, TCP_USER_TIMEOUT, &(int){LOST_MS}, sizeof(int));
    return sd_event_add_io(bridge->all->clients->loop, &bridge->from_browser, socket, EPOLLRDHUP,
                           on_browser_gone, bridge) >= 0;
}

static void begin_session(Bridge *bridge)
{
    Random random = {.is_unseeded = true};
    for (int half = 0; half < 2; half++)
        text_append(bridge->session, sizeof bridge->session, "%016" PRIx64, random_next(&random));
    char hello[96] = "";
    text_append(hello, sizeof hello, "{\"event\":\"hello\",\"session\":\"%s\"}", bridge->session);
    pass_on(bridge, hello, strlen(hello));
}

// Sessions cannot take every place, so that some are left for single calls.
static Bridge *free_place(Bridges *bridges, bool for_session)
{
    Bridge *place = NULL;
    int sessions = 0;
    for (Bridge *bridge = bridges->items; bridge < bridges->items + BRIDGES_MAX; bridge++) {
        place = bridge->all ? place : bridge;
        sessions += *bridge->session != '\0';
    }
    return for_session && sessions >= SESSIONS_MAX ? NULL : place;
}

struct MHD_Response *bridges_open(Bridges *bridges, struct MHD_Connection *connection,
                                  const json_t *request)
{
    Bridge *bridge = free_place(bridges, !request);
    int ends[2];
    if (!bridge || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, ends) != 0)
        return NULL;
    *bridge = (Bridge){.all = bridges, .connection = connection, .socket = ends[0]};
    struct MHD_Response *response =
        sd_event_add_io(bridges->clients->loop, &bridge->from_service, ends[0], 0, on_service,
                        bridge) >= 0 &&
                watch_browser(bridge) && (!request || bridge_send(bridge, request))
            ? MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK_BYTES, read_response,
                                                bridge, release)
            : NULL;
    if (!response) {
        close(ends[1]);
        release(bridge);
        return NULL;
    }
    if (!request)
        begin_session(bridge);
    bridge->client = clients_admit(bridges->clients, ends[1]);
    return response;
}

Bridge *bridges_find(Bridges *bridges, const char *session)
{
    for (Bridge *bridge = bridges->items; bridge < bridges->items + BRIDGES_MAX; bridge++)
        if (*bridge->session && !bridge->has_ended && strcmp(bridge->session, session) == 0)
            return bridge;
    return NULL;
}

bool bridge_send(Bridge *bridge, const json_t *request)
{
    const size_t waiting = buffer_size(&bridge->to_service);
    if (waiting >= WAITING_BYTES_MAX || !buffer_add_line(&bridge->to_service, request, &(Error){0}))
        return false;
    bridge->sent_bytes += buffer_size(&bridge->to_service) - waiting;
    const bool ok = buffer_flush(&bridge->to_service, bridge->socket);
    listen_for(bridge);
    return ok;
}

bool bridge_stop(Bridge *bridge, const json_t *request)
{
    Client *client = clients_find(bridge->all->clients, bridge->client);
    if (client)
        client_stop(client, request, bridge->sent_bytes);
    return client != NULL;
}

bool bridges_use(const Bridges *bridges, const struct MHD_Connection *connection)
{
    for (const Bridge *bridge = bridges->items; bridge < bridges->items + BRIDGES_MAX; bridge++)
        if (bridge->connection == connection)
            return true;
    return false;
}

void bridges_end(Bridges *bridges)
{
    for (Bridge *bridge = bridges->items; bridge < bridges->items + BRIDGES_MAX; bridge++)
        if (bridge->all)
            end(bridge);
}
