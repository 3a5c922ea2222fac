// Tests that the scan light is on whenever a camera is open, on a simulated board.
#include "controller/robot/bringup/pin_test.h"
#include "controller/robot/robot.h"
#include "tests/support/sim_boards.h"
#include "tests/support/support.h"
#include "vision/cameras/cameras.h"

enum { LIGHT_PIN = 10, WARM_UP_MS = 100 };

static SimWorld *world;
static int64_t lit_ns; // when the light was first seen on
static bool camera_fails;

static bool is_lit(void)
{
    return world->robot.level[0][LIGHT_PIN];
}

static void watch_light(SimWorld *watched)
{
    const int64_t now_ns = clock_now_ns(&watched->clock);
    lit_ns = !is_lit() ? 0 : lit_ns ? lit_ns : now_ns;
    watched->event = watch_light;
    watched->event_ns = now_ns + NS_PER_MS;
}

static Hardware *open_on_world(const Rig *rig, Clock *clock, const atomic_int *signal,
                               Error *failure)
{
    (void)clock, (void)signal;
    return sim_world_open(world, rig, failure);
}

// These take the place of vision/cameras/cameras.c. Opening is when an exposure is chosen.
#pragma GCC diagnostic ignored "-Wshadow" // the header names the parameter `error`
Cameras *cameras_open(const RigCameras *list, Error *error)
{
    (void)list;
    assert_true(is_lit());
    assert_true(clock_now_ns(&world->clock) - lit_ns >= (WARM_UP_MS - 2) * NS_PER_MS);
    if (camera_fails)
        error_record(error, ERROR_FAILED, "no camera");
    return camera_fails ? NULL : (Cameras *)world;
}

Camera *cameras_get(Cameras *cameras, int index)
{
    (void)cameras, (void)index;
    return NULL;
}

const CameraReport *cameras_report(const Cameras *cameras, int index)
{
    (void)cameras, (void)index;
    return NULL;
}

bool cameras_take_notice(Cameras *cameras, Error *notice)
{
    (void)cameras, (void)notice;
    return false;
}

void cameras_free(Cameras *cameras)
{
    (void)cameras;
}

static void check_light(bool is_finished)
{
    static const char unfinished[] = "[board uno]\nport = /dev/null/uno\nlight_pin = D10\n"
                                     "[camera]\nface = D\n";
    const Cube cube = cube_solved(4);
    setenv("FOURFOLD_STATE", scratch_folder(), 1);
    world = sim_world_new_unopened("rigs/uno.ini", &cube, false, 1, USB_PROMPT);
    Wiring *wiring = &world->rig.wiring;
    Pin *sensor = &wiring->motors[joint_of_wrist(ARM_L)].pins[PIN_HOME];
    wiring->devices[0].pins[PIN_FIRST_SIGNAL + SIGNAL_LIGHT] =
        (Pin){.line = 1, .number = sensor->number, .style = 'D'};
    *sensor = (Pin){0};
    Rig rig = world->rig;
    Error lack;
    assert_ok(is_finished || rig_parse_unfinished(unfinished, "one", 0, &rig, &lack, &error));
    watch_light(world);
    Robot *robot = robot_new(&error);
    assert_ok(robot_take_rig(robot,
                             &(RobotConfig){.rig = &rig,
                                            .rig_text = "",
                                            .lack = is_finished ? NULL : &lack,
                                            .clock = &world->clock,
                                            .open_hardware = open_on_world},
                             &error));
    camera_fails = true;
    assert_refused(robot_open_cameras(robot, &error), "no camera");
    sim_world_wait(world, 20);
    assert_false(is_lit());
    camera_fails = false;
    assert_ok(robot_open_cameras(robot, &error));
    assert_true(is_lit());
    const int64_t before_ns = clock_now_ns(&world->clock);
    assert_ok(pin_test_switch_output(robot, SIGNAL_LIGHT, 100, &error));
    assert_true(lit_ns > before_ns); // a test of the light is seen to switch it on
    assert_ok(robot_open_cameras(robot, &error));
    robot_free(robot);
    assert_false(is_lit());
    sim_world_free(world);
}

TEST(the_light_is_on_before_a_camera_opens_and_off_when_it_fails_or_the_program_ends)
{
    check_light(true);
}

TEST(a_rig_file_with_only_a_light_and_a_camera_lights_its_picture)
{
    check_light(false);
}

RUN_TESTS(CASE(the_light_is_on_before_a_camera_opens_and_off_when_it_fails_or_the_program_ends),
          CASE(a_rig_file_with_only_a_light_and_a_camera_lights_its_picture))
