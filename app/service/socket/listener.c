// Opens the listening socket. Only its owner and its group may connect.
#include "app/service/socket/listener.h"

#include "app/service/socket/protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

// A socket that nobody listens on was left by a service that died.
static bool remove_dead_socket(const struct sockaddr_un *address, Error *error)
{
    struct stat status;
    if (lstat(address->sun_path, &status) != 0)
        return true;
    if (!S_ISSOCK(status.st_mode))
        return FAIL(error, ERROR_FAILED, "%s is in the way: it is not a socket", address->sun_path);
    const int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    const bool is_dead = probe >= 0 &&
                         connect(probe, (const struct sockaddr *)address, sizeof *address) != 0 &&
                         errno == ECONNREFUSED;
    if (probe >= 0)
        close(probe);
    return (is_dead && unlink(address->sun_path) == 0) ||
           FAIL(error, ERROR_FAILED, "another service has %s", address->sun_path);
}

bool listener_open(Listener *listener, Error *error)
{
    *listener = (Listener){-1, false};
    const int passed = sd_listen_fds(true);
    if (passed > 0) {
        listener->socket = SD_LISTEN_FDS_START;
        return (passed == 1 &&
                sd_is_socket_unix(listener->socket, SOCK_STREAM, true, NULL, 0) > 0 &&
                fcntl(listener->socket, F_SETFL, O_NONBLOCK) == 0) ||
               FAIL(error, ERROR_FAILED, "systemd must pass exactly one Unix stream socket");
    }
    struct sockaddr_un address;
    if (!protocol_socket_address(&address, error) || !remove_dead_socket(&address, error))
        return false;
    listener->socket = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    listener->is_own =
        listener->socket >= 0 &&
        bind(listener->socket, (const struct sockaddr *)&address, sizeof address) == 0;
    return (listener->is_own && chmod(address.sun_path, 0660) == 0 &&
            listen(listener->socket, SOMAXCONN) == 0) ||
           FAIL(error, ERROR_FAILED,
                "cannot listen on %s: %s; FOURFOLD_SOCKET chooses another path", address.sun_path,
                strerror(errno));
}

void listener_close(Listener *listener)
{
    if (listener->is_own)
        unlink(protocol_socket_path());
    if (listener->socket >= 0)
        close(listener->socket);
}
