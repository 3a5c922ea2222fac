// Test of a look at the cube: stickers in doubt are photographed again.
#include "common/puzzle/pieces.h"
#include "controller/look.h"
#include "tests/support/bench_rig.h"
#include "tests/support/support.h"

// Glare washes out the stickers in the left half of one frame.
typedef struct {
    Camera camera;
    Camera *real;
    int frames, spoilt;
} Dazzled;

static bool dazzled_frame_after(Camera *camera, int64_t time_ns, Frame *frame, Error *failure)
{
    Dazzled *dazzled = (Dazzled *)camera;
    assert_ok(dazzled->real->frame_after(dazzled->real, time_ns, frame, failure));
    const bool spoilt = dazzled->frames++ == dazzled->spoilt;
    for (int y = 0; spoilt && y < frame->height; y++)
        for (int x = 0; x < frame->width / 2; x++) {
            uint8_t *rgb = (uint8_t *)frame->bytes + (size_t)y * frame->stride + 3 * (size_t)x;
            if (rgb[0] > 90 || rgb[1] > 90 || rgb[2] > 90)
                memset(rgb, 255, 3);
        }
    return true;
}

static void dazzled_give_back(Camera *camera, Frame *frame)
{
    Camera *real = ((Dazzled *)camera)->real;
    real->give_back(real, frame);
}

TEST(only_what_is_in_doubt_is_photographed_again)
{
    const Rig rig = rig_named("quad");
    int second_looks = 0;
    for (int seed = 0; seed < 12; seed++) {
        const Cube loaded = pieces_random_cube(4, &(Random){.state = (uint64_t)seed});
        BenchRig *bench = bench_rig_new(&rig, &loaded, (uint64_t)seed);
        Dazzled dazzled = {
            {dazzled_frame_after, dazzled_give_back, NULL}, twin_camera(bench->twin, 0), 0, seed};
        Controller *controller =
            controller_new(&(ControllerParts){&bench->rig, &bench->clock, twin_driver(bench->twin),
                                              .cameras = {&dazzled.camera}},
                           &error);
        ScanPlan scan_plan;
        Scan scan;
        assert_ok(scan_plan_make(&controller->planner->routes, &controller->parts.rig->cameras,
                                 &controller->state, &scan_plan, &error));
        if (look_at_cube(controller, &scan_plan, NULL, &scan, &error) == LOOK_SURE) {
            assert_memory_equal(scan.cube.colour, loaded.colour, 96);
            assert_in_range(dazzled.frames, scan_plan.count, 2 * scan_plan.count - 1);
            second_looks += dazzled.frames > scan_plan.count;
        }
        scan_plan_release(&scan_plan);
        controller_free(controller);
        bench_rig_free(bench);
    }
    assert_true(second_looks >= 2);
}

RUN_TESTS(CASE(only_what_is_in_doubt_is_photographed_again))
