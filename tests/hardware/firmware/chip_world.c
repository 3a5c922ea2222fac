// Joins each chip's UART to a simulated wire, and its pins to the robot.
#include "tests/hardware/firmware/chip_world.h"

#include "tests/support/support.h"

// How far from its threshold an analogue sensor reads, in levels.
enum { SENSOR_SWING = 40 };

static const Wiring *wiring_of(const ChipBoard *board)
{
    return &board->world->rig.wiring;
}

// Returns the key's pin that has this number, or NULL. Sets `role` to a MotorPin, or to MOTOR_PINS
// plus a DevicePin.
static const Pin *find_pin(const ChipBoard *board, int number, int *role, int *joint)
{
    const Wiring *wiring = wiring_of(board);
    for (*joint = 0; *joint < JOINT_COUNT; ++*joint)
        for (*role = 0; *role < MOTOR_PINS; ++*role) {
            const Pin *pin = &wiring->motors[*joint].pins[*role];
            if (wiring->motors[*joint].device == board->device && pin->line &&
                pin->number == number)
                return pin;
        }
    for (*role = MOTOR_PINS; *role < MOTOR_PINS + DEVICE_PINS; ++*role) {
        const Pin *pin = &wiring->devices[board->device].pins[*role - MOTOR_PINS];
        if (pin->line && pin->number == number)
            return pin;
    }
    return NULL;
}

static bool is_input(int role)
{
    return role >= PIN_HOME && role < MOTOR_PINS + PIN_FIRST_SIGNAL;
}

static void take_output(void *context, int number, bool level, double after_us)
{
    ChipBoard *board = context;
    PinRobot *robot = &board->world->robot;
    int role = 0;
    int joint = 0;
    if (!find_pin(board, number, &role, &joint) || is_input(role))
        fail_msg("the firmware drives pin %d, which is no output of the rig", number);
    if (role == PIN_SERVO && !level)
        pin_robot_set_servo(robot, joint, after_us);
    if (role == PIN_STEP)
        board->last_step_ns = robot->now_ns;
    pin_robot_set_pin(robot, board->device, number, level);
}

// An input with a pull-up has a switch to ground. Any other is driven both ways.
static int input_level(void *context, int number)
{
    const ChipBoard *board = context;
    int role = 0;
    const Pin *pin = find_pin(board, number, &role, &(int){0});
    if (!pin || !is_input(role))
        return NOT_WIRED;
    if (board->forced_mv[number] != NOT_WIRED)
        return board->forced_mv[number];
    const bool is_high = pin_robot_input(&board->world->robot, board->device, number);
    if (pin->threshold)
        return (pin->threshold + (is_high ? SENSOR_SWING : -SENSOR_SWING)) * CHIP_SUPPLY_MV / 1024;
    if (!is_high)
        return 0;
    return pin_pull(*pin) == PULL_UP ? SWITCH_OPEN : CHIP_SUPPLY_MV;
}

static bool pulled_level(void *context, int number)
{
    const ChipBoard *board = context;
    return board->world->robot.level[board->device][number];
}

static size_t run_tick(void *context, const uint8_t *bytes, size_t count, uint8_t answer[FRAME_MAX])
{
    Chip *chip = &((ChipBoard *)context)->chip;
    assert_true(chip->to_board_count + count <= CHIP_BUFFER);
    memcpy(chip->to_board + chip->to_board_count, bytes, count);
    chip->to_board_count += count;
    chip_run(chip, 1000 / TICKS_PER_MS);
    const size_t length = chip->to_host_count;
    memcpy(answer, chip->to_host, length);
    chip->to_host_count = 0;
    return length;
}

static void reset(void *context)
{
    chip_reset(&((ChipBoard *)context)->chip);
}

ChipWorld *chip_world_new(const char *rig_path, const Cube *cube, bool gripping)
{
    ChipWorld *chips = memory_new(1, sizeof *chips, &error);
    assert_ok(chips);
    chips->world = sim_world_new_unopened(rig_path, cube, gripping, 1, USB_PROMPT);
    const Wiring *wiring = &chips->world->rig.wiring;
    for (int device = 0; device < wiring->device_count; device++) {
        const BoardModel *model = board_model_of(&wiring->devices[device]);
        ChipBoard *board = &chips->boards[device];
        if (!model)
            continue;
        board->world = chips->world;
        board->device = device;
        for (int pin = 0; pin < CHIP_PINS; pin++)
            board->forced_mv[pin] = NOT_WIRED;
        chip_init(&board->chip, model, wiring->devices[device].id,
                  (ChipWiring){take_output, input_level, pulled_level, board});
        chips->world->boards[device].chip = (SimChip){run_tick, reset, board};
    }
    return chips;
}

void chip_world_free(ChipWorld *chips)
{
    sim_world_free(chips->world);
    for (int device = 0; device < DEVICES_MAX; device++)
        chip_release(&chips->boards[device].chip);
    free(chips);
}
