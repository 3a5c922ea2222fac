// The control socket's address, and the form of its replies.
#include "app/service/socket/protocol.h"

#include "app/core/reply.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

const char *protocol_socket_path(void)
{
    const char *path = getenv("FOURFOLD_SOCKET");
    return path && *path ? path : "/run/fourfold.sock";
}

bool protocol_socket_address(struct sockaddr_un *address, Error *error)
{
    const char *path = protocol_socket_path();
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    if (strlen(path) >= sizeof address->sun_path)
        return FAIL(error, ERROR_INPUT, "FOURFOLD_SOCKET is too long: the limit is %zu bytes",
                    sizeof address->sun_path - 1);
    memcpy(address->sun_path, path, strlen(path) + 1);
    return true;
}

json_t *protocol_reply(json_t *result, const Error *failure)
{
    return json_pack("{so* so*}", "result", result || failure ? result : json_null(), "error",
                     failure ? reply_error(failure) : NULL);
}

bool protocol_check_reply(const json_t *reply, Error *error)
{
    const json_t *failure = json_object_get(reply, "error");
    if (failure)
        *error = reply_read_error(failure);
    return !failure;
}

bool protocol_is_stop(const json_t *request)
{
    const char *method = json_string_value(json_object_get(request, "method"));
    return method && strcmp(method, "stop") == 0;
}
