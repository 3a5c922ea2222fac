// The service's deadline for ending. Cancellation cannot reach a thread that is inside a library or
// a device's driver, so at the deadline the process exits without it. That is safe as a kill is:
// files are replaced whole, and the latch says "unknown" until positions have been saved.
#include "app/service/threads/shutdown.h"

#include "app/service/journal.h"
#include "common/base/memory.h"

#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/signalfd.h>
#include <syslog.h>
#include <unistd.h>

enum { DEADLINE_MS = 1600 }; // which leaves the kernel time to free the tables within 2 s

struct Shutdown {
    int signals, signalled, lifted;
    pthread_t thread;
    CancelToken token;
    atomic_bool is_unsaved;
    atomic_int braking_ms;
};

// False if the deadline was lifted first.
static bool await_signal(Shutdown *shutdown)
{
    struct pollfd files[] = {{shutdown->signals, POLLIN, 0}, {shutdown->lifted, POLLIN, 0}};
    struct signalfd_siginfo signal;
    while (read(shutdown->signals, &signal, sizeof signal) != sizeof signal)
        if (poll(files, COUNT_OF(files), -1) > 0 && files[1].revents)
            return false;
    Error why;
    error_record(&why, ERROR_CANCELLED, "the program got SIG%s",
                 sigabbrev_np((int)signal.ssi_signo));
    cancel_request(&shutdown->token, &why);
    eventfd_write(shutdown->signalled, 1);
    return true;
}

static void *watch(void *context)
{
    Shutdown *shutdown = context;
    pthread_setname_np(pthread_self(), "shutdown");
    if (!await_signal(shutdown))
        return NULL;
    const int deadline_ms = DEADLINE_MS + atomic_load(&shutdown->braking_ms);
    do {
        if (poll(&(struct pollfd){shutdown->lifted, POLLIN, 0}, 1, deadline_ms) > 0)
            return NULL;
    } while (atomic_load(&shutdown->is_unsaved));
    journal_write(LOG_WARNING, "notice", NULL,
                  "ending without waiting for a thread that is still busy; outside systemd, run "
                  "fourfold disable to switch the stepper drivers off");
    _exit(EXIT_SUCCESS);
}

static void release(Shutdown *shutdown)
{
    const int files[] = {shutdown->signals, shutdown->signalled, shutdown->lifted};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (files[i] >= 0)
            close(files[i]);
    free(shutdown);
}

Shutdown *shutdown_new(Error *error)
{
    Shutdown *shutdown = memory_new(1, sizeof *shutdown, error);
    if (!shutdown)
        return NULL;
    sigset_t ending;
    sigemptyset(&ending);
    sigaddset(&ending, SIGTERM);
    sigaddset(&ending, SIGINT);
    pthread_sigmask(SIG_BLOCK, &ending, NULL);
    shutdown->signals = signalfd(-1, &ending, SFD_CLOEXEC | SFD_NONBLOCK);
    shutdown->signalled = eventfd(0, EFD_CLOEXEC);
    shutdown->lifted = eventfd(0, EFD_CLOEXEC);
    if (shutdown->signals >= 0 && shutdown->signalled >= 0 && shutdown->lifted >= 0 &&
        pthread_create(&shutdown->thread, NULL, watch, shutdown) == 0)
        return shutdown;
    release(shutdown);
    error_record(error, ERROR_FAILED, "cannot start the thread that waits for signals");
    return NULL;
}

void shutdown_free(Shutdown *shutdown)
{
    if (!shutdown)
        return;
    eventfd_write(shutdown->lifted, 1);
    pthread_join(shutdown->thread, NULL);
    release(shutdown);
}

int shutdown_fd(const Shutdown *shutdown)
{
    return shutdown->signalled;
}

const CancelToken *shutdown_token(const Shutdown *shutdown)
{
    return &shutdown->token;
}

void shutdown_set_unsaved(Shutdown *shutdown, bool is_unsaved)
{
    atomic_store(&shutdown->is_unsaved, is_unsaved);
}

void shutdown_set_braking_ms(Shutdown *shutdown, int braking_ms)
{
    atomic_store(&shutdown->braking_ms, braking_ms);
}
