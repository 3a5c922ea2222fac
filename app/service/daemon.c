// daemon: the service's life, from reading the tables to the last signal.
#include "app/service/daemon.h"

#include "app/commands/parameters.h"
#include "app/core/request.h"
#include "app/core/robot.h"
#include "app/core/tables.h"
#include "app/service/journal.h"
#include "app/service/report.h"
#include "app/service/server.h"
#include "app/service/socket/listener.h"
#include "app/web/web.h"
#include "common/base/version.h"
#include "controller/history/history.h"

#include <malloc.h>
#include <signal.h>
#include <string.h>
#include <syslog.h>
#include <systemd/sd-daemon.h>

enum { LARGE_BLOCK_BYTES = 256 * 1024 };

typedef struct {
    App *app;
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
    const bool alive = robot_is_alive(app_robot(daemon->app));
    if (alive)
        sd_notify(false, "WATCHDOG=1");
    else if (daemon->was_alive) {
        app_stop(daemon->app, "a thread hung");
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

// Opens the devices and the history. What fails here may be plugged in or mended later, and
// commands try again.
static void open_ahead_of_use(App *app)
{
    Error error;
    char path[PATH_MAX];
    if (app_rig_lack(app))
        app_warn(app, app_rig_lack(app));
    if (!robot_open_devices(app_robot(app), &error))
        app_warn(app, &error);
    History *history = history_default_path(path, &error) ? history_open(path, true, &error) : NULL;
    if (!history)
        app_warn(app, &error);
    history_free(history);
}

// A failure is only logged, since the robot works without the console.
static void open_console(Daemon *daemon, const ConsoleSettings *settings)
{
    Error error;
    if (!web_open(&daemon->web, &daemon->server.clients, settings, &error))
        journal_write(LOG_WARNING, "notice", NULL, "there is no console: %s", error.message);
    char *url = daemon->web ? web_url(daemon->web, false) : NULL;
    if (url) {
        journal_write(LOG_INFO, "console", NULL, "the console is at %s", url);
        app_set_console_url(daemon->app, web_url(daemon->web, true));
    }
    free(url);
}

static bool serve(Daemon *daemon, int listener, Error *error)
{
    App *app = daemon->app;
    open_ahead_of_use(app);
    if (!cancel_check(error))
        return false;
    json_t *status = app_status(app);
    journal_write(LOG_INFO, "ready", status,
                  app_twin(app)
                      ? "version %s runs the twin of rig %s: the robot and its times are simulated"
                      : "version %s has rig %s; nothing moves until asked",
                  FOURFOLD_VERSION, app_rig(app)->kinematics.name);
    json_decref(status);
    const ConsoleSettings console = app_rig(app)->console;
    bool ok = server_init(&daemon->server, app, daemon->shutdown, daemon->loop, listener, error);
    if (ok) {
        open_console(daemon, &console);
        report_status(app);
        sd_notify(false, "READY=1");
        ok = sd_event_loop(daemon->loop) >= 0 || FAIL(error, ERROR_FAILED, "the event loop failed");
    }
    app_stop(app, "the service is ending");
    web_free(daemon->web);
    server_release(&daemon->server);
    return ok;
}

static bool start_and_serve(Daemon *daemon, Listener *listener, Error *error)
{
    App *app = daemon->app;
    if (!catch_signals(daemon, error))
        return false;
    if (!app_open_unfinished_robot(app, NULL, error))
        return false;
    if (!listener_open(listener, error))
        return false;
    if (!app_cube_tables(app, app_rig(app)->kinematics.size, error))
        return false;
    if (!make_loop(daemon, error))
        return false;
    return serve(daemon, listener->socket, error);
}

static bool run_daemon(App *caller, const json_t *parameters, json_t **result, Error *error)
{
    // Large blocks go straight back to the kernel. Each thread's heap would otherwise keep an
    // attempt's pictures, and a small Pi would lack that memory when a table is built.
    mallopt(M_MMAP_THRESHOLD, LARGE_BLOCK_BYTES);
    (void)caller, (void)result;
    Daemon daemon = {.app = app_new_service((EventSink){report_event, NULL}, parameters, error),
                     .was_alive = true};
    if (!daemon.app)
        return false;
    Listener listener = {-1, false};
    const bool ok = start_and_serve(&daemon, &listener, error);
    app_free(daemon.app);
    listener_close(&listener);
    sd_event_unref(daemon.loop);
    cancel_attach(NULL);
    shutdown_free(daemon.shutdown);
    return ok || error->kind == ERROR_CANCELLED;
}

const Command COMMAND_DAEMON = {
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
