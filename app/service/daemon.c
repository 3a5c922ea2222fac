// daemon: the service's life, from reading the tables to the last signal.
#include "app/core/robot.h"
#include "app/core/request.h"
#include "app/service/journal.h"
#include "app/service/report.h"
#include "app/service/server.h"
#include "app/service/socket/listener.h"
#include "app/web/web.h"
#include "common/base/version.h"
#include "controller/history/history.h"

#include <signal.h>
#include <string.h>
#include <syslog.h>
#include <systemd/sd-daemon.h>

typedef struct {
    Host host;
    Shutdown *shutdown;
    Server server;
    Web *web;
    sd_event *loop;
    uint64_t watchdog_us;
    bool was_alive;
} Daemon;

static int on_sighup(sd_event_source *source, const struct signalfd_siginfo *signal, void *server)
{
    (void)source, (void)signal;
    server_reload(server);
    return 0;
}

static int on_shutdown(sd_event_source *source, int fd, uint32_t events, void *server)
{
    (void)fd, (void)events;
    Error why;
    if (!cancel_check(&why))
        server_end(server, why.message);
    sd_notify(false, "STOPPING=1");
    return sd_event_source_set_enabled(source, SD_EVENT_OFF);
}

static int feed_watchdog(sd_event_source *source, uint64_t now_us, void *context)
{
    (void)now_us;
    Daemon *daemon = context;
    const bool alive = supervisor_is_alive(&daemon->host.supervisor);
    if (alive)
        sd_notify(false, "WATCHDOG=1");
    else if (daemon->was_alive) {
        host_stop(&daemon->host, "a thread hung");
        journal_write(LOG_ERR, "hang", NULL, "the control thread or a motion thread has hung");
    }
    daemon->was_alive = alive;
    sd_event_source_set_time_relative(source, daemon->watchdog_us / 4);
    return sd_event_source_set_enabled(source, SD_EVENT_ONESHOT);
}

// From here on SIGTERM and SIGINT cancel the main thread's work, and SIGHUP waits for the loop.
static bool catch_signals(Daemon *daemon, Error *error)
{
    sigset_t reload;
    sigemptyset(&reload);
    sigaddset(&reload, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &reload, NULL);
    signal(SIGPIPE, SIG_IGN);
    if (!(daemon->shutdown = shutdown_new(error)))
        return false;
    cancel_attach(shutdown_token(daemon->shutdown));
    return true;
}

static bool make_loop(Daemon *daemon, Error *error)
{
    int status = sd_event_new(&daemon->loop);
    if (status >= 0)
        status = sd_event_add_signal(daemon->loop, NULL, SIGHUP, on_sighup, &daemon->server);
    if (status >= 0)
        status = sd_event_add_io(daemon->loop, NULL, shutdown_fd(daemon->shutdown), EPOLLIN,
                                 on_shutdown, &daemon->server);
    if (status >= 0 && sd_watchdog_enabled(false, &daemon->watchdog_us) > 0)
        status = sd_event_add_time_relative(daemon->loop, NULL, CLOCK_MONOTONIC, 0,
                                            daemon->watchdog_us / 16, feed_watchdog, daemon);
    return status >= 0 ||
           FAIL(error, ERROR_FAILED, "cannot make the event loop: %s", strerror(-status));
}

// What fails here may be plugged in or mended later, and commands try again.
static void warm_up(Host *host)
{
    Error error;
    char path[PATH_MAX];
    if (!plant_connect(host->plant, &error))
        host_notice(host, error.message);
    History *history = history_default_path(path, &error) ? history_open(path, true, &error) : NULL;
    if (!history)
        host_notice(host, error.message);
    history_free(history);
}

// The robot works without it.
static void open_console(Daemon *daemon, const ConsoleSettings *settings)
{
    Error error;
    if (!web_open(&daemon->web, &daemon->server.clients, settings, &error))
        journal_write(LOG_WARNING, "notice", NULL, "there is no console: %s", error.message);
    char *url = daemon->web ? web_url(daemon->web, false) : NULL;
    if (url) {
        journal_write(LOG_INFO, "console", NULL, "the console is at %s", url);
        daemon->host.console_url = web_url(daemon->web, true);
    }
    free(url);
}

static bool serve(Daemon *daemon, int listener, Error *error)
{
    Host *host = &daemon->host;
    warm_up(host);
    if (!cancel_check(error))
        return false;
    json_t *status = host_status(host);
    journal_write(LOG_INFO, "ready", status,
                  host->plant->twin
                      ? "version %s runs the twin of rig %s: the robot and its times are simulated"
                      : "version %s has rig %s; nothing moves until asked",
                  FOURFOLD_VERSION, host->plant->fitted.rig.kinematics.name);
    json_decref(status);
    const ConsoleSettings console = host->plant->fitted.rig.console;
    bool ok = server_init(&daemon->server, host, daemon->shutdown, daemon->loop, listener, error);
    if (ok) {
        open_console(daemon, &console);
        report_status(host);
        sd_notify(false, "READY=1");
        ok = sd_event_loop(daemon->loop) >= 0 || FAIL(error, ERROR_FAILED, "the event loop failed");
    }
    host_stop(host, "the service is ending");
    web_free(daemon->web);
    server_release(&daemon->server);
    return ok;
}

static bool run_daemon(Host *caller, const json_t *parameters, json_t **result, Error *error)
{
    (void)caller, (void)result;
    Daemon daemon = {.was_alive = true};
    Host *host = &daemon.host;
    host_init(host, report_event, NULL);
    host->service_options = json_deep_copy(parameters);
    Listener listener = {-1, false};
    const bool ok = catch_signals(&daemon, error) && plant_of(host, NULL, error) &&
                    listener_open(&listener, error) &&
                    host_cube_tables(host, host->plant->fitted.rig.kinematics.size, error) &&
                    make_loop(&daemon, error) && serve(&daemon, listener.socket, error);
    host_release(host);
    listener_close(&listener);
    sd_event_unref(daemon.loop);
    cancel_attach(NULL);
    shutdown_free(daemon.shutdown);
    return ok || error->kind == ERROR_CANCELLED;
}

const Method METHOD_DAEMON = {
    .name = "daemon",
    .summary = "Run the service, which owns the robot and answers the socket",
    .usage = "[--rig RIG] [--twin]",
    .examples = "fourfold daemon --rig /etc/fourfold/rig.ini\n"
                "FOURFOLD_SOCKET=/tmp/robot.sock fourfold daemon",
    .parameters =
        (const Parameter *const[]){&PARAMETER_RIG, &PARAMETER_PUZZLE, &PARAMETER_TWIN,
                                   &PARAMETER_FLAWS, &PARAMETER_SEED, &PARAMETER_CLOCK, NULL},
    .handler = run_daemon,
};
