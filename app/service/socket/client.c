// One connection to the service: an allowance of lines for each tick, and a limit on what waits.
#include "app/service/socket/client.h"

#include "common/base/clock.h"

#include <string.h>
#include <unistd.h>

enum {
    LINE_BYTES_MAX = 128 * 1024,
    READ_AHEAD_BYTES_MAX = 512 * 1024,
    BACKLOG_BYTES_MAX = 1 << 20,
    BYTES_A_LINE = 1024
};

static bool may_read(const Client *client)
{
    return !client->has_finished && buffer_size(&client->in) < READ_AHEAD_BYTES_MAX;
}

static void listen_for(Client *client)
{
    sd_event_source_set_io_events(client->source, (may_read(client) ? EPOLLIN : 0U) |
                                                      (buffer_size(&client->out) ? EPOLLOUT : 0U));
}

void client_send(Client *client, const json_t *message)
{
    client->is_broken = client->is_broken || !buffer_add_line(&client->out, message, &(Error){0}) ||
                        !buffer_flush(&client->out, client->socket) ||
                        buffer_size(&client->out) > BACKLOG_BYTES_MAX;
    listen_for(client);
}

void client_send_with_id(Client *client, json_t *message, json_t *id)
{
    json_object_set(message, "id", id);
    client_send(client, message);
    json_decref(message);
}

void client_stop(Client *client, const json_t *request, uint64_t sent_bytes)
{
    json_t *reply = client->handlers->on_stop(client->handlers->context, request);
    if (!json_object_get(reply, "error") && sent_bytes > client->overtaken_bytes)
        client->overtaken_bytes = sent_bytes;
    client_send(client, reply);
    json_decref(reply);
}

bool client_is_overtaken(const Client *client)
{
    return client->served_bytes <= client->overtaken_bytes;
}

// Reads from the socket, and returns whether more has come.
static bool read_more(Client *client)
{
    const size_t before = buffer_size(&client->in);
    if (may_read(client))
        client->has_finished = !buffer_fill(&client->in, client->socket);
    return buffer_size(&client->in) > before;
}

// Carries out the stops among the lines that wait, and leaves blank lines in their places.
static void look_ahead_for_stops(Client *client)
{
    static const char word[] = "\"stop\"";
    while (read_more(client)) {
    }
    if (client->searched_bytes < client->served_bytes)
        client->searched_bytes = client->served_bytes;
    Buffer rest = client->in;
    rest.start += (size_t)(client->searched_bytes - client->served_bytes);
    size_t length = 0;
    for (const char *line = NULL; (line = buffer_take_line(&rest, &length));) {
        client->searched_bytes += length + 1;
        json_t *request = length <= LINE_BYTES_MAX && memmem(line, length, word, strlen(word))
                              ? json_loadb(line, length, JSON_REJECT_DUPLICATES, NULL)
                              : NULL;
        if (protocol_is_stop(request)) {
            memset(rest.bytes + (line - rest.bytes), ' ', length);
            client_stop(client, request, client->searched_bytes);
        }
        json_decref(request);
    }
}

void client_drop(Client *client)
{
    look_ahead_for_stops(client);
    client->handlers->on_gone(client->handlers->context, client);
    buffer_flush(&client->out, client->socket);
    sd_event_source_disable_unref(client->source);
    close(client->socket);
    buffer_release(&client->in);
    buffer_release(&client->out);
    *client = (Client){0};
}

static void refuse_long_line(Client *client)
{
    Error why;
    error_record(&why, ERROR_INPUT, "the line is too long: the limit is %d bytes", LINE_BYTES_MAX);
    json_t *reply = protocol_reply(NULL, &why);
    client_send(client, reply);
    json_decref(reply);
    client->is_broken = true;
}

void client_serve(Client *client, bool hung_up)
{
    bool starved = false;
    while (client->allowance > 0 && !starved) {
        size_t length = 0;
        const char *line = buffer_take_line(&client->in, &length);
        client->served_bytes += line ? length + 1 : 0;
        if ((line ? length : buffer_size(&client->in)) > LINE_BYTES_MAX) {
            refuse_long_line(client);
            break;
        }
        if (line) {
            client->allowance -= 1 + (int)(length / BYTES_A_LINE);
            client->heard_ns = clock_real_ns();
            client->handlers->on_line(client->handlers->context, client, line, length);
        } else {
            starved = !read_more(client);
        }
    }
    if (!starved)
        look_ahead_for_stops(client);
    const bool is_done = starved && client->has_finished && !client->is_owner &&
                         !client->subscribed && !client->jobs && !buffer_size(&client->out);
    if (hung_up || is_done || client->is_broken || !buffer_flush(&client->out, client->socket))
        client_drop(client);
    else
        listen_for(client);
}

void client_tick(Client *client)
{
    const bool was_held_back = client->allowance <= 0;
    client->allowance = (was_held_back ? client->allowance : 0) + CLIENT_LINES_A_TICK;
    if (was_held_back || client->is_broken || client->has_finished)
        client_serve(client, false);
}
