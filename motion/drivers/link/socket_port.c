// A connection to another program's Unix socket.
#include "motion/drivers/link/socket_port.h"

#include "common/base/memory.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

typedef struct {
    Port port;
    int socket;
} SocketPort;

static bool fail_as_closed(const Port *port, Error *error)
{
    return FAIL(error, ERROR_FAILED, "the program at %s has closed the connection", port->name);
}

static int read_bytes(Port *port, uint8_t *bytes, size_t room, Error *error)
{
    const ssize_t count = recv(((SocketPort *)port)->socket, bytes, room, 0);
    if (count > 0)
        return (int)count;
    if (count < 0 && (errno == EAGAIN || errno == EINTR))
        return 0;
    fail_as_closed(port, error);
    return -1;
}

static bool write_bytes(Port *port, const uint8_t *bytes, size_t count, Error *error)
{
    const ssize_t sent = send(((SocketPort *)port)->socket, bytes, count, MSG_NOSIGNAL);
    if (sent == (ssize_t)count)
        return true;
    if (sent < 0 && errno != EAGAIN)
        return fail_as_closed(port, error);
    return FAIL(error, ERROR_FAILED, "the program at %s does not read what it is sent", port->name);
}

static void free_port(Port *port)
{
    if (((SocketPort *)port)->socket >= 0)
        close(((SocketPort *)port)->socket);
    free(port);
}

static bool connect_to(SocketPort *self, const char *path, Error *error)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (!*path || strlen(path) >= sizeof address.sun_path)
        return FAIL(error, ERROR_INPUT, "a socket's path must have 1 to %zu bytes",
                    sizeof address.sun_path - 1);
    memcpy(address.sun_path, path, strlen(path) + 1);
    self->socket = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (self->socket >= 0 &&
        connect(self->socket, (struct sockaddr *)&address, sizeof address) == 0)
        return true;
    const int cause = errno;
    return FAIL(error, ERROR_FAILED, "cannot connect to %s: %s", path, strerror(cause)) ||
           FAIL_ADVISING(error, cause == EACCES ? "let this user write to that socket"
                                                : "start the program that listens there");
}

Port *socket_port_open(const char *path, Error *error)
{
    SocketPort *self = memory_new(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->port = (Port){.read = read_bytes, .write = write_bytes, .free = free_port};
    self->socket = -1;
    snprintf(self->port.name, sizeof self->port.name, "%s", path);
    if (connect_to(self, path, error))
        return &self->port;
    free_port(&self->port);
    return NULL;
}
