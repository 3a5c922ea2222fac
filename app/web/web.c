// Runs the console's HTTP server in the event loop. libmicrohttpd has no thread: its epoll
// descriptor and its time-out are sources of the loop.
#include "app/web/web.h"

#include "app/web/routes.h"
#include "common/base/memory.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// The HTTP server counts a connection that was shut down until its next run, and must accept
// meanwhile.
enum { CLOSING_MAX = 64 };
enum { IDLE_S = 10, HEADER_BYTES = 64 * 1024, TIMER_SLACK_US = 1000 };

struct Web {
    Site site;
    Address address;
    struct MHD_Daemon *daemon;
    sd_event_source *ready, *timer;
};

static void run_after(const Web *web, uint64_t us)
{
    sd_event_source_set_time_relative(web->timer, us);
    sd_event_source_set_enabled(web->timer, SD_EVENT_ONESHOT);
}

static void wake(void *web)
{
    run_after(web, 0);
}

static int run(Web *web)
{
    MHD_UNSIGNED_LONG_LONG ms = 0;
    MHD_run(web->daemon);
    if (MHD_get_timeout(web->daemon, &ms) == MHD_YES)
        run_after(web, 1000 * ms);
    return 0;
}

static int on_ready(sd_event_source *source, int fd, uint32_t events, void *web)
{
    (void)source, (void)fd, (void)events;
    return run(web);
}

static int on_time(sd_event_source *source, uint64_t now_us, void *web)
{
    (void)source, (void)now_us;
    return run(web);
}

static int listen_at(Address *address, Error *error)
{
    const int listener =
        socket(address->any.sa_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    socklen_t size = address->any.sa_family == AF_INET ? sizeof address->v4 : sizeof address->v6;
    if (listener >= 0 &&
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(listener, &address->any, size) == 0 && listen(listener, SOMAXCONN) == 0 &&
        getsockname(listener, &address->any, &size) == 0)
        return listener;
    const int cause = errno;
    if (listener >= 0)
        close(listener);
    error_record(
        error, ERROR_FAILED,
        "cannot listen on %s:%d: %s; listen in [console], or FOURFOLD_CONSOLE, chooses another",
        address_host(address).text, address_port(address), strerror(cause));
    return -1;
}

static bool start(Web *web, sd_event *loop, Error *error)
{
    const int listener = listen_at(&web->address, error);
    if (listener < 0)
        return false;
    web->daemon = MHD_start_daemon(
        MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, routes_answer, &web->site,
        MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_NOTIFY_COMPLETED, routes_finish, &web->site,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)(CONNECTIONS_MAX + CLOSING_MAX),
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_S, MHD_OPTION_CONNECTION_MEMORY_LIMIT,
        (size_t)HEADER_BYTES, MHD_OPTION_NOTIFY_CONNECTION, connections_notify,
        &web->site.connections, MHD_OPTION_END);
    return (web->daemon &&
            sd_event_add_io(loop, &web->ready,
                            MHD_get_daemon_info(web->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd,
                            EPOLLIN, on_ready, web) >= 0 &&
            sd_event_add_time_relative(loop, &web->timer, CLOCK_MONOTONIC, 0, TIMER_SLACK_US,
                                       on_time, web) >= 0) ||
           FAIL(error, ERROR_FAILED, "cannot start the HTTP server");
}

bool web_open(Web **web, Clients *clients, const ConsoleSettings *settings, Error *error)
{
    const char *chosen = getenv("FOURFOLD_CONSOLE");
    Address address;
    *web = NULL;
    if (!address_parse(chosen && *chosen ? chosen : settings->listen, &address, error))
        return FAIL_IN(error, "FOURFOLD_CONSOLE");
    if (address.any.sa_family == AF_UNSPEC)
        return true;
    Web *made = memory_new(1, sizeof *made, error);
    if (!made)
        return false;
    made->address = address;
    made->site.bridges = (Bridges){.clients = clients, .wake = wake, .context = made};
    made->site.connections.bridges = &made->site.bridges;
    if (access_init(&made->site.rules, settings, &address, error) &&
        start(made, clients->loop, error))
        *web = made;
    else
        web_free(made);
    return *web != NULL;
}

void web_free(Web *web)
{
    if (!web)
        return;
    bridges_end(&web->site.bridges);
    if (web->daemon)
        MHD_stop_daemon(web->daemon);
    sd_event_source_disable_unref(web->ready);
    sd_event_source_disable_unref(web->timer);
    free(web);
}

char *web_url(const Web *web, bool with_token)
{
    const AccessRules *rules = &web->site.rules;
    const bool by_name = address_is_wildcard(&web->address);
    const bool shows_token = with_token && *rules->token;
    char *url = NULL;
    return asprintf(&url, "http://%s%s:%d/%s%s",
                    by_name ? rules->own_name : address_host(&web->address).text,
                    by_name && !strchr(rules->own_name, '.') ? ".local" : "",
                    address_port(&web->address), shows_token ? "#token=" : "",
                    shows_token ? rules->token : "") < 0
               ? NULL
               : url;
}
