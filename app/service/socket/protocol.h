// JSON lines on a Unix socket, for both of its ends. docs/reference/socket.md has the protocol.
#pragma once

#include "common/base/error.h"

#include <jansson.h>
#include <sys/un.h>

// $FOURFOLD_SOCKET, else the service's.
const char *protocol_socket_path(void);
bool protocol_socket_address(struct sockaddr_un *address, Error *error);

// Takes over the result. Either may be NULL.
json_t *protocol_reply(json_t *result, const Error *failure);
// False with the error set if the reply has one.
bool protocol_check_reply(const json_t *reply, Error *error);
// Whether a request, which may be NULL, is for the method `stop`.
bool protocol_is_stop(const json_t *request);

// Bytes that wait. Starts zeroed; end it with buffer_release.
typedef struct {
    char *bytes;
    size_t start, end, capacity;
} Buffer;

size_t buffer_size(const Buffer *buffer);
void buffer_release(Buffer *buffer);
bool buffer_add(Buffer *buffer, const void *bytes, size_t size, Error *error);
bool buffer_add_line(Buffer *buffer, const json_t *message, Error *error);
// The next whole line, valid until the buffer is filled again; NULL if there is none.
const char *buffer_take_line(Buffer *buffer, size_t *length);
// Neither blocks. False if the other end has gone.
bool buffer_fill(Buffer *buffer, int socket);
bool buffer_flush(Buffer *buffer, int socket);
