// JSON lines on a Unix socket, for both of its ends. docs/reference/socket.md has the protocol.
#pragma once

#include "app/service/socket/buffer.h"
#include "common/base/error.h"

#include <jansson.h>
#include <sys/un.h>

// Returns the socket's path: $FOURFOLD_SOCKET, else the installed service's.
const char *protocol_socket_path(void);
// Gives that path as an address. Fails if it is too long.
bool protocol_socket_address(struct sockaddr_un *address, Error *error);

// Returns a new reference to a reply. It takes over the result. The result and the failure may be
// NULL.
json_t *protocol_reply(json_t *result, const Error *failure);
// Returns false, with the error set, if the reply has one.
bool protocol_check_reply(const json_t *reply, Error *error);
// Returns whether a request, which may be NULL, is for the method `stop`.
bool protocol_is_stop(const json_t *request);
