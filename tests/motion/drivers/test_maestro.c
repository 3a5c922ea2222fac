// Tests the Maestro's driver against the model of a Maestro, on the virtual clock. make test-boards
// does so through libserialport.
#include "common/puzzle/pieces.h"
#include "controller/attempt.h"
#include "controller/robot/homing/homing.h"
#include "motion/drivers/hardware/hardware.h"
#include "motion/drivers/maestro/commands.h"
#include "motion/drivers/maestro/maestro.h"
#include "tests/support/maestro/model.h"
#include "tests/support/sim_boards.h"
#include "tests/support/support.h"

typedef struct {
    Port port; // first, so that a Port is also its MaestroBench
    Rig rig;
    Clock clock;
    PinRobot robot;
    MaestroModel model;
    bool is_mute;
    int stop_at_ms; // when the emergency stop opens; 0 for never
    int freezes_in; // one write in this many is held up by a freeze of the host; 0 for none
    Random random;
    Hardware *hardware;
    Driver *driver;
} MaestroBench;

static void catch_up(MaestroBench *bench)
{
    while (bench->model.ms < clock_now_ns(&bench->clock) / NS_PER_MS) {
        maestro_model_pass_ms(&bench->model);
        bench->robot.emergency_stop_is_open |= bench->model.ms == bench->stop_at_ms;
    }
}

// Gives the model's answers a few bytes at a time, so that they arrive in pieces.
static int read_bytes(Port *port, uint8_t *bytes, size_t room, Error *failure)
{
    (void)failure;
    MaestroBench *bench = (MaestroBench *)port;
    MaestroModel *model = &bench->model;
    catch_up(bench);
    const size_t count = bench->is_mute || !model->answer_count ? 0 : room < 3 ? 1 : 3;
    const size_t taken = count < model->answer_count ? count : model->answer_count;
    memcpy(bytes, model->answers, taken);
    memmove(model->answers, model->answers + taken, model->answer_count -= taken);
    return (int)taken;
}

static bool write_bytes(Port *port, const uint8_t *bytes, size_t count, Error *failure)
{
    (void)failure;
    MaestroBench *bench = (MaestroBench *)port;
    if (bench->freezes_in && !random_below(&bench->random, bench->freezes_in))
        clock_wait_until(&bench->clock, clock_now_ns(&bench->clock) +
                                            (20 + random_below(&bench->random, 101)) * NS_PER_MS);
    catch_up(bench);
    for (size_t i = 0; i < count; i++)
        maestro_model_receive(&bench->model, bytes[i]);
    return true;
}

static void free_nothing(Port *port)
{
    (void)port;
}

static const char SHARED_SERVO[] = "tests/samples/rig-v1-shared-servo.ini";

static MaestroBench *bench_of(const char *rig, uint64_t seed)
{
    static MaestroBench bench;
    const Cube cube = pieces_random_cube(3, &(Random){.state = seed});
    hardware_free(bench.hardware);
    twin_free(bench.robot.twin);
    bench = (MaestroBench){
        .port = {.read = read_bytes, .write = write_bytes, .free = free_nothing, .name = "a wire"},
        .rig = rig_named(rig)};
    clock_init(&bench.clock, true);
    pin_robot_init(&bench.robot, &bench.rig, &bench.clock, &cube, false);
    maestro_model_init(&bench.model, &bench.robot);
    return &bench;
}

static MaestroBench *bench_new(uint64_t seed)
{
    return bench_of("rigs/maestro.ini", seed);
}

static bool connect_to(MaestroBench *bench)
{
    Device *devices[DEVICES_MAX] = {maestro_new(&bench->rig.wiring, 0, &bench->port, &error)};
    bench->hardware = hardware_open_on_devices(&bench->rig, &bench->clock, NULL, devices, &error);
    bench->driver = bench->hardware ? hardware_driver(bench->hardware) : NULL;
    return bench->hardware;
}

static bool grip(MaestroBench *bench)
{
    int32_t steps[JOINT_COUNT];
    return bench->driver->get_positions(bench->driver, steps) &&
           homing_with_cube(&bench->rig, bench->driver, steps, false, &error);
}

static bool bring_up(MaestroBench *bench)
{
    return connect_to(bench) && homing_without_cube(&bench->rig, bench->driver, &error) &&
           grip(bench);
}

static bool solve(MaestroBench *bench, Attempt *attempt)
{
    int32_t steps[JOINT_COUNT];
    assert_true(bench->driver->get_positions(bench->driver, steps));
    Controller *robot = controller_new(&(ControllerParts){&bench->rig,
                                                          &bench->clock,
                                                          bench->driver,
                                                          {twin_camera(bench->robot.twin, 0)},
                                                          .motor_steps = steps},
                                       &error);
    assert_ok(robot);
    const bool ok =
        attempt_run(robot, &(AttemptOptions){.thinking.tables = test_tables()}, attempt, &error);
    controller_free(robot);
    return ok;
}

TEST(commands_and_the_model_agree_with_the_guides_examples)
{
    MaestroCommands batch = {0};
    maestro_move(&batch, 5, 1500, 3500, 0);
    assert_memory_equal(batch.bytes, "\x87\x05\x0c\x01\x89\x05\x00\x00\x84\x05\x70\x2e", 12);
    MaestroModel *model = &bench_new(1)->model;
    batch.count = 0;
    maestro_move(&batch, 4, 1000, 0, 0);
    maestro_move(&batch, 4, 1350, 3500, 0);
    for (size_t i = 0; i < batch.count; i++)
        maestro_model_receive(model, batch.bytes[i]);
    while (model->channels[4].position < 4 * 1350)
        maestro_model_pass_ms(model);
    assert_int_equal(model->ms, 100);
}

TEST(a_cube_is_solved_within_the_servos_limits_and_with_no_error)
{
    MaestroBench *bench = bench_new(1);
    Attempt attempt;
    assert_ok(bring_up(bench) && solve(bench, &attempt));
    assert_string_equal(bench->robot.fault.message, "");
    assert_true(pin_robot_is_solved(&bench->robot));
    assert_int_equal(bench->model.all_errors, 0);
    // The limits are rounded up by less than one of the board's units.
    EACH_JOINT (joint, &bench->rig.kinematics) {
        const RigMotor *motor = &bench->rig.wiring.motors[joint];
        const ModelChannel *channel = &bench->model.channels[motor->pins[PIN_SERVO].number];
        assert_in_range(25 * channel->fastest, motor->speed / 2, motor->speed + 25);
        if (motor->acceleration)
            assert_in_range(2500 * channel->hardest, motor->acceleration / 2,
                            motor->acceleration + 313);
    }
}

TEST(after_an_emergency_stop_at_any_instant_the_servos_halt_and_recovery_keeps_the_cube)
{
    Random random = {.state = 2};
    for (uint64_t seed = 0; seed < 18; seed++) {
        MaestroBench *bench = seed < 6 ? bench_new(seed) : bench_of(SHARED_SERVO, seed);
        Attempt attempt;
        assert_ok(bring_up(bench));
        bench->stop_at_ms = bench->model.ms + 1 + random_below(&random, 20000);
        assert_refused(solve(bench, &attempt), "the stop input is open");
        assert_in_range(bench->model.ms, bench->stop_at_ms, bench->stop_at_ms + 100);
        assert_false(bench->driver->pause(bench->driver, 50, &error));
        bench->robot.emergency_stop_is_open = false;
        for (int ms = 0; ms < 50; ms++) {
            bench->driver->clear_stop(bench->driver);
            bench->driver->pause(bench->driver, 1, &error);
        }
        assert_ok(grip(bench));
        assert_string_equal(bench->robot.fault.message, "");
    }
}

TEST(one_servo_works_both_the_cover_and_the_flipper)
{
    MaestroBench *bench = bench_of(SHARED_SERVO, 1);
    Attempt attempt;
    assert_ok(bring_up(bench) && solve(bench, &attempt));
    assert_string_equal(bench->robot.fault.message, "");
    assert_true(pin_robot_is_solved(&bench->robot));
    assert_in_range(25 * bench->model.channels[1].fastest, 2500, 3025);
}

TEST(a_shared_servo_is_never_sent_two_ways)
{
    enum { COVER = 2 * ARM_U + 1, FLIPPER = 2 * ARM_B + 1 };
    static const int32_t starts[][3] = {{900, 1500, 2200}, {1500, 1500, 1400}, {900, 2200, 1500}};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        MaestroBench *bench = bench_of(SHARED_SERVO, 1);
        assert_ok(bring_up(bench));
        Driver *driver = bench->driver;
        const int32_t steps[JOINT_COUNT] = {[COVER] = starts[i][0], [FLIPPER] = starts[i][1]};
        const Batch group = {
            .count = 1,
            .segments = {
                {.joint = FLIPPER, .target_steps = starts[i][2], .duration_ns = NS_PER_SECOND}}};
        assert_refused(driver->set_positions(driver, steps, &error) &&
                           driver->pause(driver, 100, &error) &&
                           driver->submit(driver, &group, &error),
                       i < 2 ? "two ways" : "cannot both be out");
        assert_int_equal(bench->model.channels[1].position, 4 * (i ? 1500 : 900));
    }
}

TEST(an_error_from_before_is_forgiven_and_a_new_one_stops_the_robot)
{
    MaestroBench *bench = bench_new(1);
    clock_wait_until(&bench->clock, NS_PER_SECOND);
    assert_ok(bring_up(bench));
    assert_int_equal(bench->model.all_errors, MODEL_TIMED_OUT);
    maestro_model_receive(&bench->model, 0x55);
    assert_refused(bench->driver->pause(bench->driver, 50, &error), "0x0010, a protocol error");
}

TEST(a_host_that_stalls_past_the_time_out_is_stopped)
{
    MaestroBench *bench = bench_new(1);
    assert_ok(bring_up(bench) && bench->driver->pause(bench->driver, 2000, &error));
    assert_int_equal(bench->model.all_errors, 0);
    bench->model.timeout_ms = 50;
    clock_wait_until(&bench->clock, clock_now_ns(&bench->clock) + 60 * NS_PER_MS);
    assert_refused(bench->driver->pause(bench->driver, 50, &error), "a serial time-out");
}

TEST(a_wrong_port_or_a_narrow_range_is_named)
{
    MaestroBench *bench = bench_new(1);
    bench->is_mute = true;
    assert_refused(connect_to(bench), "USB Dual Port");
    bench = bench_new(1);
    bench->model.channels[3].most = 4 * 1700;
    assert_refused(bring_up(bench), "channel 3 is at 1700 microseconds instead of 1800");
}

TEST(a_cube_is_solved_with_overlap)
{
    MaestroBench *bench = bench_of(sim_rig_with_overlap("rigs/maestro.ini"), 1);
    Attempt attempt;
    assert_ok(bring_up(bench) && solve(bench, &attempt));
    assert_string_equal(bench->robot.fault.message, "");
    assert_true(pin_robot_is_solved(&bench->robot));
}

TEST(a_solve_goes_on_through_freezes_of_the_host)
{
    MaestroBench *bench = bench_of(sim_rig_with_overlap("rigs/maestro.ini"), 2);
    Attempt attempt;
    assert_ok(bring_up(bench));
    bench->model.timeout_ms = 0;
    bench->freezes_in = 10;
    const bool solved = solve(bench, &attempt);
    assert_string_equal(bench->robot.fault.message, "");
    assert_ok(solved && pin_robot_is_solved(&bench->robot));
}

// Submits a slow turn of an empty robot's wrist, which starts so long from now. Returns its
// segment.
static Segment turn_in(MaestroBench *bench, Arm arm, int ms)
{
    const Segment turn = {.joint = joint_of_wrist(arm),
                          .target_steps = 400,
                          .start_ns = clock_now_ns(&bench->clock) + ms * NS_PER_MS,
                          .duration_ns = 400 * NS_PER_MS};
    assert_ok(
        bench->driver->submit(bench->driver, &(Batch){.count = 1, .segments = {turn}}, &error));
    return turn;
}

TEST(a_stop_holds_a_servo_where_its_segment_has_it)
{
    MaestroBench *bench = bench_new(1);
    assert_ok(connect_to(bench) && homing_without_cube(&bench->rig, bench->driver, &error));
    const Segment under_way = turn_in(bench, ARM_R, 10);
    const Segment waiting = turn_in(bench, ARM_F, 200);
    assert_ok(bench->driver->pause(bench->driver, 110, &error));
    bench->driver->stop(bench->driver, "the test");
    int32_t steps[JOINT_COUNT];
    assert_true(bench->driver->get_positions(bench->driver, steps));
    clock_wait_until(&bench->clock, clock_now_ns(&bench->clock) + 200 * NS_PER_MS);
    catch_up(bench);
    assert_int_equal(steps[under_way.joint], 100);
    assert_int_equal(bench->robot.position[under_way.joint], 100);
    assert_int_equal(bench->robot.position[waiting.joint], 0);
}

TEST(a_host_that_is_late_puts_off_every_batch_that_has_not_begun)
{
    MaestroBench *bench = bench_new(1);
    assert_ok(connect_to(bench) && homing_without_cube(&bench->rig, bench->driver, &error));
    const Segment first = turn_in(bench, ARM_R, 10);
    const Segment second = turn_in(bench, ARM_F, 200);
    clock_wait_until(&bench->clock, first.start_ns + 40 * NS_PER_MS);
    DriverReport reports[2];
    assert_ok(bench->driver->wait(bench->driver, &reports[0], &error) &&
              bench->driver->wait(bench->driver, &reports[1], &error));
    assert_in_range(reports[0].start_ns - first.start_ns, 40 * NS_PER_MS, 42 * NS_PER_MS);
    assert_int_equal(reports[1].start_ns - reports[0].start_ns, second.start_ns - first.start_ns);
}

RUN_TESTS(CASE(commands_and_the_model_agree_with_the_guides_examples),
          CASE(a_cube_is_solved_within_the_servos_limits_and_with_no_error),
          CASE(after_an_emergency_stop_at_any_instant_the_servos_halt_and_recovery_keeps_the_cube),
          CASE(one_servo_works_both_the_cover_and_the_flipper),
          CASE(a_shared_servo_is_never_sent_two_ways),
          CASE(an_error_from_before_is_forgiven_and_a_new_one_stops_the_robot),
          CASE(a_host_that_stalls_past_the_time_out_is_stopped),
          CASE(a_cube_is_solved_with_overlap), CASE(a_solve_goes_on_through_freezes_of_the_host),
          CASE(a_stop_holds_a_servo_where_its_segment_has_it),
          CASE(a_host_that_is_late_puts_off_every_batch_that_has_not_begun),
          CASE(a_wrong_port_or_a_narrow_range_is_named))
