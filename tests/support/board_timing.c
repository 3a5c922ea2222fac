// Runs a plan on three simulated boards, and compares each batch's real start with the one asked
// for.
#include "tests/support/board_timing.h"

#include "common/base/io/file.h"
#include "controller/controller.h"
#include "tests/support/support.h"

enum { TURNS_MAX = 64 };
// A grip that ended longer than this before an arm lets go is no excuse for a delay.
static const int64_t RECENT_NS = 100 * NS_PER_MS;

// What the driver's functions below have seen.
static struct {
    Driver own; // the hardware's functions
    const Rig *rig;
    int64_t gripped_ns[DEVICES_MAX]; // the planned end of each board's last grip
    struct {
        int64_t start_ns;
        bool hands_over;
    } batches[DRIVER_QUEUE];
    int submitted, waited;
    int64_t delay_ns, first_ns, last_ns;
    BoardTiming timing;
} seen;

static bool holds_at(int joint, int32_t steps)
{
    return joint_is_slide(joint) && wiring_depth_at(&seen.rig->wiring.motors[joint], steps) >= 1;
}

static bool submit(Driver *driver, const Batch *batch, Error *failure)
{
    bool hands_over = false;
    EACH_SEGMENT (segment, batch) {
        const int device = seen.rig->wiring.motors[segment->joint].device;
        const bool held = holds_at(segment->joint, segment->from_steps);
        const bool holds = holds_at(segment->joint, segment->target_steps);
        if (holds && !held)
            seen.gripped_ns[device] = segment_end_ns(segment);
        for (int other = 0; held && !holds && other < DEVICES_MAX; other++)
            hands_over |= other != device && seen.gripped_ns[other] > segment->start_ns - RECENT_NS;
    }
    seen.batches[seen.submitted % DRIVER_QUEUE].start_ns = batch_start_ns(batch);
    seen.batches[seen.submitted++ % DRIVER_QUEUE].hands_over = hands_over;
    return seen.own.submit(driver, batch, failure);
}

static bool wait(Driver *driver, DriverReport *report, Error *failure)
{
    if (!seen.own.wait(driver, report, failure))
        return false;
    const int64_t delay_ns = report->start_ns - seen.batches[seen.waited % DRIVER_QUEUE].start_ns;
    if (!seen.waited) {
        seen.first_ns = report->start_ns;
    } else if (seen.batches[seen.waited % DRIVER_QUEUE].hands_over) {
        seen.timing.handovers++;
        seen.timing.confirming_ms += (double)(delay_ns - seen.delay_ns) / NS_PER_MS;
    }
    seen.waited++;
    seen.delay_ns = delay_ns;
    seen.last_ns = report->end_ns > seen.last_ns ? report->end_ns : seen.last_ns;
    return true;
}

static SimWorld *revenger_new(const Cube *cube, bool overlaps, UsbAdapter adapter, uint64_t seed)
{
    char *arms = file_read_text("rigs/revenger.ini", RIG_BYTES_MAX, &error);
    char *motors =
        file_read_text("tests/support/revenger-on-three-boards.ini", RIG_BYTES_MAX, &error);
    assert_ok(arms && motors);
    char text[8192];
    snprintf(text, sizeof text, "%s%s", arms, motors);
    free(arms);
    free(motors);
    const char *path = write_file(scratch_folder(), "revenger.ini", text, strlen(text));
    SimWorld *world = sim_world_new_unopened(overlaps ? sim_rig_with_overlap(path) : path, cube,
                                             true, seed, adapter);
    sim_world_reopen(world);
    return world;
}

BoardTiming board_timing_measure(int turn_count, bool overlaps, UsbAdapter adapter, uint64_t seed)
{
    assert_in_range(turn_count, 1, TURNS_MAX);
    Random random = {.state = seed};
    Turn turns[TURNS_MAX];
    Cube cube = cube_solved(4);
    for (int k = turn_count - 1; k >= 0; k--) {
        turns[k] = turn_make((Face)random_below(&random, FACE_COUNT), 1,
                             1 + random_below(&random, 2), 1 + random_below(&random, 3));
        cube_turn(&cube, turn_inverse(turns[k]));
    }
    SimWorld *world = revenger_new(&cube, overlaps, adapter, seed);
    Controller *controller = sim_world_controller(world);
    memset(&seen, 0, sizeof seen);
    seen.own = *world->driver;
    seen.rig = &world->rig;
    world->driver->submit = submit;
    world->driver->wait = wait;
    Plan plan = {0};
    assert_ok(
        planner_plan(controller->planner, &controller->state, turns, turn_count, &plan, &error));
    assert_ok(executor_append(controller->executor, &plan, &error) &&
              executor_wait_all(controller->executor, &error));
    assert_string_equal(world->robot.fault.message, "");
    assert_true(pin_robot_is_solved(&world->robot));
    assert_false(pin_robot_has_slipped(&world->robot));
    seen.timing.planned_ms = plan_ms(&plan) - plan.groups[plan.count - 1].settle_ms;
    seen.timing.real_ms = (double)(seen.last_ns - seen.first_ns) / NS_PER_MS;
    plan_release(&plan);
    controller_free(controller);
    sim_world_free(world);
    return seen.timing;
}

double board_timing_lost_percent(const BoardTiming *timing)
{
    return 100 * ((timing->real_ms - timing->confirming_ms) / timing->planned_ms - 1);
}
