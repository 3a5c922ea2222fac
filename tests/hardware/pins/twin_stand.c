// The test stand's camera thread, signals, pseudo-terminal and final report.
#include "tests/hardware/pins/twin_stand.h"

#include "common/base/io/text.h"
#include "common/picture/picture_file.h"
#include "common/puzzle/text/notation.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

static atomic_bool ending;
static atomic_bool emergency_stop_is_open;

static void on_signal(int number)
{
    atomic_store(number == SIGTERM ? &ending : &emergency_stop_is_open, number != SIGUSR2);
}

bool twin_stand_is_running(void)
{
    return !atomic_load(&ending);
}

bool twin_stand_emergency_stop_is_open(void)
{
    return atomic_load(&emergency_stop_is_open);
}

static void require(bool ok, const Error *error)
{
    if (!ok) {
        fprintf(stderr, "stand: %s\n", error->message);
        exit(1);
    }
}

// Keeps the file camera's picture fresh, but only while it still shows the robot as it is.
static void *run_camera(void *context)
{
    TwinStand *stand = context;
    const char *path = stand->rig.cameras.at[0].device + strlen("file:");
    char kept[PATH_MAX] = "";
    char draft[PATH_MAX] = "";
    text_append(kept, sizeof kept, "%s.kept", path);
    text_append(draft, sizeof draft, "%s.draft", path);
    Error error;
    for (unsigned drawn = 0, last = 0; twin_stand_is_running(); usleep(20000)) {
        const unsigned now = stand->robot.changes;
        const bool still = now == last;
        last = now;
        if (!still || !stand->robot.twin)
            continue;
        if (now != drawn) {
            Camera *camera = twin_camera(stand->robot.twin, 0);
            Frame frame;
            unlink(kept);
            require(camera->frame_after(camera, 0, &frame, &error) &&
                        picture_write_png(
                            &(Picture){frame.width, frame.height, frame.stride, frame.bytes}, kept,
                            &error),
                    &error);
            drawn = now;
        }
        if (stand->robot.changes == drawn && link(kept, draft) == 0 &&
            utimensat(AT_FDCWD, draft, NULL, 0) == 0)
            rename(draft, path);
        unlink(draft);
    }
    return NULL;
}

void twin_stand_open(TwinStand *stand, const char *rig_path, const char *scramble)
{
    static Moves moves;
    Error error;
    require(
        rig_load(rig_path, 0, &stand->rig, &error) &&
            notation_parse(scramble, stand->rig.kinematics.size, LOWERCASE_UNSAID, &moves, &error),
        &error);
    Cube cube = cube_solved(stand->rig.kinematics.size);
    cube_apply(&cube, moves.turns, moves.count);
    clock_init(&stand->clock, true);
    pin_robot_init(&stand->robot, &stand->rig, &stand->clock, &cube, false);
    const struct sigaction action = {.sa_handler = on_signal};
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGUSR1, &action, NULL);
    sigaction(SIGUSR2, &action, NULL);
    require(pthread_create(&stand->camera, NULL, run_camera, stand) == 0,
            &(Error){.message = "no thread"});
    // Only the chip's own thread is favoured, if that is allowed. The kernel passes a terminal's
    // bytes on at the usual priority, so a second busy thread above that would starve the link.
    setpriority(PRIO_PROCESS, (id_t)gettid(), -10);
}

int twin_stand_open_terminal(const TwinStand *stand)
{
    const int master = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
    struct termios raw;
    if (master < 0 || grantpt(master) != 0 || unlockpt(master) != 0 || tcgetattr(master, &raw) != 0)
        return -1;
    cfmakeraw(&raw);
    tcsetattr(master, TCSANOW, &raw);
    // From now on, a closed port shows as a hang-up.
    close(open(ptsname(master), O_RDWR | O_NOCTTY));
    return symlink(ptsname(master), stand->rig.wiring.devices[0].where) == 0 ? master : -1;
}

void twin_stand_close(TwinStand *stand)
{
    pthread_join(stand->camera, NULL);
    PinRobot *robot = &stand->robot;
    int64_t steps = 0;
    for (int joint = 0; joint < JOINT_COUNT; joint++)
        steps += robot->steps_made[joint];
    printf("{\"solved\": %s, \"fault\": \"%s\", \"steps\": %" PRId64 ", \"enabled\": %s, "
           "\"overlaps\": %d}\n",
           pin_robot_is_solved(robot) ? "true" : "false", robot->fault.message, steps,
           pin_robot_is_enabled(robot, 0) ? "true" : "false", robot->overlaps);
    twin_free(robot->twin);
}
