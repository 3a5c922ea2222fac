// Serves an emulated Uno on a pseudo-terminal at the rig's port, in real time, until SIGTERM.
// usage: serve_uno RIG SCRAMBLE
#include "tests/hardware/pins/chip.h"
#include "tests/hardware/pins/twin_stand.h"

#include <poll.h>
#include <stdio.h>
#include <unistd.h>

enum { DEAF_MS = 1000 };

static TwinStand stand;

static void take_output(void *context, int pin, bool level, double after_us)
{
    (void)context;
    EACH_JOINT (joint, &stand.rig.kinematics) {
        const RigMotor *motor = &stand.rig.wiring.motors[joint];
        if (motor->is_servo && motor->pins[PIN_SERVO].number == pin && !level)
            pin_robot_set_servo(&stand.robot, joint, after_us);
    }
    pin_robot_set_pin(&stand.robot, 0, pin, level);
}

static int input_level(void *context, int pin)
{
    (void)context;
    return pin_robot_input(&stand.robot, 0, pin) ? SWITCH_OPEN : 0;
}

// Resistors keep the motors' pins inactive.
static bool pulled_level(void *context, int pin)
{
    (void)context;
    EACH_JOINT (joint, &stand.rig.kinematics)
        for (int role = PIN_STEP; role <= PIN_SERVO; role++) {
            const Pin *wired = &stand.rig.wiring.motors[joint].pins[role];
            if (wired->line && wired->number == pin)
                return wired->inverted;
        }
    return false;
}

static void reset(Chip *uno)
{
    chip_reset(uno);
    for (int pin = 0; pin < uno->model->end; pin++)
        pin_robot_set_pin(&stand.robot, 0, pin, pulled_level(NULL, pin));
}

int main(int count, char **words)
{
    static Chip uno;
    if (count != 3)
        return 2;
    twin_stand_open(&stand, words[1], words[2]);
    chip_init(&uno, board_model_named("uno"), 1,
              (ChipWiring){take_output, input_level, pulled_level, NULL});
    const int master = twin_stand_open_terminal(&stand);
    Clock clock;
    clock_init(&clock, false);
    bool was_open = false;
    int deaf_ms = 0;
    for (int64_t due_ns = clock_real_ns(); master >= 0 && twin_stand_is_running();
         due_ns += NS_PER_MS) {
        struct pollfd state = {master, POLLIN, 0};
        poll(&state, 1, 0);
        const bool is_open = !(state.revents & POLLHUP);
        if (is_open && !was_open) {
            reset(&uno);
            deaf_ms = DEAF_MS;
        }
        was_open = is_open;
        const ssize_t got =
            read(master, uno.to_board + uno.to_board_count, CHIP_BUFFER - uno.to_board_count);
        stand.robot.emergency_stop_is_open = twin_stand_emergency_stop_is_open();
        if (deaf_ms > 0) {
            deaf_ms--;
        } else {
            uno.to_board_count += got > 0 ? (size_t)got : 0;
            chip_run(&uno, 1000);
        }
        if (!is_open || write(master, uno.to_host, uno.to_host_count) >= 0)
            uno.to_host_count = 0;
        // If this process was held up, the board's clock was too: it must not race through a
        // silence.
        due_ns = clock_real_ns() - due_ns > 20 * NS_PER_MS ? clock_real_ns() : due_ns;
        clock_wait_until(&clock, due_ns);
    }
    if (master < 0) {
        perror("serve_uno");
        return 1;
    }
    twin_stand_close(&stand);
    return 0;
}
