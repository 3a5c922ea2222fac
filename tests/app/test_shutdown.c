// Tests the service's deadline for ending, in a child process.
#include "app/service/threads/shutdown.h"
#include "tests/support/support.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OUTLIVED = 7, PAST_THE_DEADLINE_MS = 1900 };

TEST(the_deadline_waits_for_the_motors_to_brake)
{
    const pid_t child = fork();
    if (child == 0) {
        Shutdown *shutdown = shutdown_new(&error);
        shutdown_set_braking_ms(shutdown, 600000);
        kill(getpid(), SIGTERM);
        usleep(1000 * PAST_THE_DEADLINE_MS);
        _exit(OUTLIVED);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    assert_int_equal(WEXITSTATUS(status), OUTLIVED);
}

RUN_TESTS(CASE(the_deadline_waits_for_the_motors_to_brake))
