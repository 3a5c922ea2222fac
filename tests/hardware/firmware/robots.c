// Solves a cube on each published robot's rig file, through the compiled firmware. The chips' pins
// turn the twin's cube, and its steppers have inertia.
#include "common/puzzle/pieces.h"
#include "controller/attempt.h"
#include "controller/robot/homing/homing.h"
#include "tests/hardware/firmware/chip_world.h"
#include "tests/support/support.h"

// Returns a cube that is 60 random turns from solved.
static Cube scrambled_cube(int size)
{
    Random random = {.state = (uint64_t)size};
    Cube cube = cube_solved(size);
    for (int i = 0; i < 60; i++)
        cube_turn(&cube,
                  turn_make((Face)random_below(&random, FACE_COUNT), 1,
                            1 + random_below(&random, size / 2), 1 + random_below(&random, 3)));
    return cube;
}

// A slide with a switch starts all the way in, which is furthest from it.
static void home(SimWorld *world)
{
    EACH_JOINT (joint, &world->rig.kinematics) {
        const RigMotor *motor = &world->rig.wiring.motors[joint];
        if (joint_is_slide(joint) && motor->pins[PIN_HOME].line && !world->robot.twin)
            world->robot.position[joint] = motor->depth[motor->layers];
    }
    world->robot.is_kept_empty = !world->robot.twin;
    int32_t steps[JOINT_COUNT];
    assert_ok(homing_without_cube(&world->rig, world->driver, &error));
    assert_true(world->driver->get_positions(world->driver, steps));
    assert_ok(homing_with_cube(&world->rig, world->driver, steps, false, &error));
    assert_non_null(world->robot.twin);
}

// A rig with cameras reads the cube itself, and looks at it again at the end.
static void attempt(SimWorld *world, const Cube *cube)
{
    const Rig *rig = &world->rig;
    int32_t steps[JOINT_COUNT];
    assert_true(world->driver->get_positions(world->driver, steps));
    ControllerParts parts = {rig, &world->clock, world->driver, .motor_steps = steps};
    for (int camera = 0; camera < rig->cameras.count; camera++)
        parts.cameras[camera] = twin_camera(world->robot.twin, camera);
    Controller *controller = controller_new(&parts, &error);
    assert_ok(controller);
    const Scan given = {.cube = *cube};
    const AttemptOptions options = {
        .thinking = {test_tables_for(tables_of_cube(cube->size)), .threads = 1},
        .given = rig->cameras.count ? NULL : &given};
    Attempt made;
    const bool is_solved = attempt_run(controller, &options, &made, &error);
    assert_string_equal(world->robot.fault.message, "");
    assert_ok(is_solved);
    print_message("%s: %d moves in %.1f s, simulated\n", rig->kinematics.name, made.solution.length,
                  attempt_total_ms(&made) / 1000.0);
    controller_free(controller);
}

static void solve_on(const char *rig_path)
{
    const Cube cube = scrambled_cube(rig_named(rig_path).kinematics.size);
    ChipWorld *chips = chip_world_new(rig_path, &cube, false);
    SimWorld *world = chips->world;
    sim_world_reopen(world);
    home(world);
    assert_false(pin_robot_is_solved(&world->robot));
    attempt(world, &cube);
    assert_true(pin_robot_is_solved(&world->robot));
    assert_false(pin_robot_has_slipped(&world->robot));
    for (int device = 0; device < DEVICES_MAX; device++)
        assert_true(!chips->boards[device].world ||
                    chip_unused_ram(&chips->boards[device].chip) >= 128);
    chip_world_free(chips);
}

TEST(solvour_on_two_boards_with_analogue_sensors)
{
    solve_on("rigs/solvour-boards.ini");
}

TEST(a_mega_with_ramps)
{
    solve_on("rigs/ramps.ini");
}

TEST(six_steppers_on_an_uno)
{
    solve_on("rigs/twister.ini");
}

TEST(five_steppers_on_one_direction_pin)
{
    solve_on("rigs/cube-bot.ini");
}

TEST(the_revengers_ten_steppers_on_a_mega)
{
    solve_on("rigs/revenger-mega.ini");
}

RUN_TESTS(CASE(a_mega_with_ramps), CASE(six_steppers_on_an_uno),
          CASE(five_steppers_on_one_direction_pin),
          CASE(solvour_on_two_boards_with_analogue_sensors),
          CASE(the_revengers_ten_steppers_on_a_mega))
