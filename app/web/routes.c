// The console's routes: its files, /api/call and /api/events. Nothing of a request is kept or acted
// on before it has passed the access rules.
#include "app/web/routes.h"

#include "app/web/page.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { BODY_BYTES_MAX = 120 * 1024, TOO_LARGE = 413 };

static const char LINES_TYPE[] = "application/x-ndjson";

// The page may load and call nothing else, and no other page may frame it.
static const char *const HEADERS[][2] = {
    {"Content-Security-Policy", "default-src 'self'; img-src 'self' data: blob:; base-uri 'none'; "
                                "form-action 'none'; frame-ancestors 'none'"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "same-origin"},
    {"Cache-Control", "no-store"}};

static enum MHD_Result respond(struct MHD_Connection *connection, unsigned status, const char *type,
                               struct MHD_Response *response)
{
    if (!response)
        return MHD_NO;
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, type);
    for (size_t i = 0; i < sizeof HEADERS / sizeof *HEADERS; i++)
        MHD_add_response_header(response, HEADERS[i][0], HEADERS[i][1]);
    const enum MHD_Result result = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return result;
}

// Responds with a refusal. With NULL for the reason it is a plain acknowledgement.
static enum MHD_Result say(struct MHD_Connection *connection, unsigned status, const char *reason)
{
    Error error;
    error_record(&error, status == MHD_HTTP_SERVICE_UNAVAILABLE ? ERROR_BUSY : ERROR_INPUT, "%s",
                 reason ? reason : "");
    json_t *reply = protocol_reply(NULL, reason ? &error : NULL);
    char *text = json_dumps(reply, JSON_COMPACT);
    json_decref(reply);
    return respond(connection, status, "application/json",
                   text ? MHD_create_response_from_buffer(strlen(text), text, MHD_RESPMEM_MUST_FREE)
                        : NULL);
}

static const char *header(struct MHD_Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static RequestHeaders headers_of(struct MHD_Connection *connection)
{
    RequestHeaders headers = {.host = header(connection, "Host"),
                              .origin = header(connection, "Origin"),
                              .fetch_site = header(connection, "Sec-Fetch-Site"),
                              .authorization = header(connection, "Authorization")};
    getsockname(MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd,
                &headers.local.any, &(socklen_t){sizeof headers.local});
    return headers;
}

// A form of another site cannot send JSON's type without asking first.
static const char *refuse_body(struct MHD_Connection *connection, unsigned *status)
{
    static const char json[] = "application/json";
    const char *type = header(connection, "Content-Type");
    const char *length = header(connection, "Content-Length");
    *status = MHD_HTTP_UNSUPPORTED_MEDIA_TYPE;
    if (!type || strcspn(type, "; ") != strlen(json) || strncasecmp(type, json, strlen(json)) != 0)
        return "a call must be application/json";
    *status = MHD_HTTP_LENGTH_REQUIRED;
    if (!length || header(connection, "Transfer-Encoding"))
        return "a call must give its length";
    *status = TOO_LARGE;
    return strtoull(length, NULL, 10) > BODY_BYTES_MAX
               ? "the call is too long: the limit is 122880 bytes"
               : NULL;
}

// Returns why the request is refused, and sets its status; or NULL if it may go on.
static const char *refuse(const Site *site, struct MHD_Connection *connection, const char *url,
                          const char *verb, unsigned *status)
{
    const RequestHeaders headers = headers_of(connection);
    const bool is_call = strcmp(url, "/api/call") == 0;
    const bool is_api = is_call || strcmp(url, "/api/events") == 0;
    const char *reason = access_refuse_host(&site->rules, &headers);
    *status = MHD_HTTP_FORBIDDEN;
    if (reason || (is_api && (reason = access_refuse_site(&headers))))
        return reason;
    *status = MHD_HTTP_NOT_FOUND;
    if (!is_api && !page_file(url))
        return "there is nothing at this path";
    *status = MHD_HTTP_METHOD_NOT_ALLOWED;
    if (strcmp(verb, is_call ? "POST" : "GET") != 0)
        return is_call ? "this path takes POST" : "this path takes GET";
    *status = MHD_HTTP_UNAUTHORIZED;
    if (is_api && !access_has_token(&site->rules, &headers))
        return "the console needs its token; fourfold status shows it";
    return is_call ? refuse_body(connection, status) : NULL;
}

static enum MHD_Result open_bridge(Site *site, struct MHD_Connection *connection,
                                   const json_t *request)
{
    struct MHD_Response *response = bridges_open(&site->bridges, connection, request);
    return response
               ? respond(connection, MHD_HTTP_OK, request ? LINES_TYPE : "text/event-stream",
                         response)
               : say(connection, MHD_HTTP_SERVICE_UNAVAILABLE, "the console has too many visitors");
}

// A stop needs no place among the calls and waits behind none. Without a live session, which is
// NULL then, it is answered as a single call.
static enum MHD_Result stop(Site *site, struct MHD_Connection *connection, Bridge *session,
                            const json_t *request)
{
    if (session && bridge_stop(session, request))
        return say(connection, MHD_HTTP_ACCEPTED, NULL);
    const ClientHandlers *service = &site->bridges.clients->handlers;
    json_t *reply = service->on_stop(service->context, request);
    Buffer line = {0};
    struct MHD_Response *response =
        buffer_add_line(&line, reply, &(Error){0})
            ? MHD_create_response_from_buffer(buffer_size(&line), line.bytes, MHD_RESPMEM_MUST_COPY)
            : NULL;
    buffer_release(&line);
    json_decref(reply);
    return respond(connection, MHD_HTTP_OK, LINES_TYPE, response);
}

static enum MHD_Result route_call(Site *site, struct MHD_Connection *connection,
                                  const json_t *request)
{
    const char *session = header(connection, "Fourfold-Session");
    Bridge *bridge = session ? bridges_find(&site->bridges, session) : NULL;
    if (!json_is_object(request))
        return say(connection, MHD_HTTP_BAD_REQUEST, "a call must be one JSON object");
    if (protocol_is_stop(request))
        return stop(site, connection, bridge, request);
    if (!session)
        return open_bridge(site, connection, request);
    if (!bridge)
        return say(connection, MHD_HTTP_GONE, "that session has ended");
    if (!bridge_send(bridge, request))
        return say(connection, MHD_HTTP_SERVICE_UNAVAILABLE, "too many calls are waiting");
    return say(connection, MHD_HTTP_ACCEPTED, NULL);
}

static enum MHD_Result call(Site *site, struct MHD_Connection *connection, const Buffer *body)
{
    json_t *request = json_loadb(body->bytes, buffer_size(body), JSON_REJECT_DUPLICATES, NULL);
    const enum MHD_Result result = route_call(site, connection, request);
    json_decref(request);
    return result;
}

enum MHD_Result routes_answer(void *context, struct MHD_Connection *connection, const char *url,
                              const char *verb, const char *version, const char *upload,
                              size_t *upload_size, void **state)
{
    (void)version;
    Site *site = context;
    Buffer *body = *state;
    unsigned status = 0;
    const char *reason = body ? NULL : refuse(site, connection, url, verb, &status);
    if (reason)
        return say(connection, status, reason);
    if (!body) {
        connections_touch(&site->connections, connection);
        return (*state = calloc(1, sizeof *body)) ? MHD_YES : MHD_NO;
    }
    if (*upload_size) {
        const bool ok = buffer_size(body) + *upload_size <= BODY_BYTES_MAX &&
                        buffer_add(body, upload, *upload_size, &(Error){0});
        *upload_size = 0;
        return ok ? MHD_YES : MHD_NO;
    }
    const PageFile *file = page_file(url);
    if (file)
        return respond(connection, MHD_HTTP_OK, page_type(file),
                       MHD_create_response_from_buffer((size_t)(file->end - file->bytes),
                                                       (void *)file->bytes,
                                                       MHD_RESPMEM_PERSISTENT));
    return strcmp(verb, "POST") == 0 ? call(site, connection, body)
                                     : open_bridge(site, connection, NULL);
}

void routes_finish(void *context, struct MHD_Connection *connection, void **state,
                   enum MHD_RequestTerminationCode why)
{
    (void)context, (void)connection, (void)why;
    if (*state)
        buffer_release(*state);
    free(*state);
    *state = NULL;
}
