// Test of a look at the cube: stickers in doubt are photographed again.
#include "common/puzzle/pieces.h"
#include "controller/look.h"
#include "tests/support/bench_rig.h"
#include "tests/support/support.h"
#include "vision/frame.h"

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

enum { PITCH = 8, FIRST_PLACE = 16 * FACE_D, REFLECTING = 5 };

// Shows face D of the twin's cube in flat colours, but one place always reflects the room.
typedef struct {
    Camera camera;
    Twin *twin;
    Picture picture;
    int percent; // of that place's colour that is the room's
} Reflecting;

static void paint_face(const Cube *cube, int percent, Picture *picture)
{
    static const uint8_t room[] = {150, 60, 170};
    for (int y = 0; y < 4 * PITCH; y++)
        for (int x = 0; x < 4 * PITCH; x++) {
            const int cell = y / PITCH * 4 + x / PITCH;
            const uint8_t *own = CUBE_STANDARD_RGB[cube->colour[FIRST_PLACE + cell]];
            const int share = cell == REFLECTING ? percent : 0;
            for (int i = 0; i < 3; i++)
                picture_at(picture, x, y)[i] = (uint8_t)(own[i] + (room[i] - own[i]) * share / 100);
        }
}

static bool reflecting_frame_after(Camera *camera, int64_t time_ns, Frame *frame, Error *failure)
{
    (void)failure;
    Reflecting *reflecting = (Reflecting *)camera;
    const Cube cube = twin_cube(reflecting->twin);
    paint_face(&cube, reflecting->percent, &reflecting->picture);
    *frame = frame_of_picture(&reflecting->picture, time_ns);
    return true;
}

static void keep_frame(Camera *camera, Frame *frame)
{
    (void)camera, (void)frame;
}

static void calibrate_on_face(RigCamera *settings, VisionCalibration *calibration, Picture *picture)
{
    CalibratedCamera *camera = calibration->cameras;
    const Grid grid = {{PITCH, 0, PITCH / 2.0, 0, PITCH, PITCH / 2.0}, GRID_USUAL_FILL};
    settings->is_located = true;
    camera->view.size = 4;
    for (int cell = 0; cell < 16; cell++) {
        settings->sees[FIRST_PLACE + cell] = true;
        camera->view.patches[FIRST_PLACE + cell] =
            patch_from_grid(&grid, cell % 4, cell / 4, picture->width, picture->height);
    }
    for (int colour = 0; colour < COLOUR_COUNT; colour++) {
        Cube plain = {.size = 4};
        memset(plain.colour, colour, sizeof plain.colour);
        paint_face(&plain, 0, picture);
        const ViewExample example = view_example(&camera->view, picture, &plain);
        calibrated_camera_teach(camera, &example);
    }
    assert_ok(vision_calibration_fit(calibration, 1, &error));
}

// What a look's first stops alone show, and whether more pictures were taken.
typedef struct {
    bool is_sure, is_weak, is_repeated;
} FirstStops;

static FirstStops look_under_reflection(int percent)
{
    static VisionCalibration calibration;
    memset(&calibration, 0, sizeof calibration);
    Rig rig = rig_named("quad");
    const Cube loaded = pieces_random_cube(4, &(Random){.state = 1});
    Reflecting reflecting = {.camera = {reflecting_frame_after, keep_frame, NULL},
                             .percent = percent};
    assert_ok(picture_create(&reflecting.picture, 4 * PITCH, 4 * PITCH, &error));
    calibrate_on_face(&rig.cameras.at[0], &calibration, &reflecting.picture);
    BenchRig *bench = bench_rig_new(&rig, &loaded, 0);
    reflecting.twin = bench->twin;
    Controller *controller = controller_new(
        &(ControllerParts){&bench->rig, &bench->clock, twin_driver(bench->twin),
                           .cameras = {&reflecting.camera}, .vision_calibration = &calibration},
        &error);
    ScanPlan scan_plan;
    Scan scan;
    assert_ok(scan_plan_make(&controller->planner->routes, &controller->parts.rig->cameras,
                             &controller->state, &scan_plan, &error));
    assert_ok(look_at_cube(controller, &scan_plan, NULL, &scan, &error) == LOOK_SURE);
    assert_memory_equal(scan.cube.colour, loaded.colour, 96);
    FirstStops first = {.is_repeated = controller->last_look->frame_count > scan_plan.count};
    first.is_sure =
        view_read(controller->last_look->frames, scan_plan.count, &scan, &error).verdict ==
        VIEW_SURE;
    first.is_weak = scan_count_marks(scan.weak) > 0;
    for (int stop = 0; stop < scan_plan.count; stop++) // no reading of the first look is dropped
        assert_int_equal(controller->last_look->frames[stop].stickers[FIRST_PLACE + REFLECTING],
                         scan_plan_sticker_seen(&rig.kinematics, rig.cameras.at,
                                                &scan_plan.stops[stop].state,
                                                FIRST_PLACE + REFLECTING));
    scan_plan_release(&scan_plan);
    controller_free(controller);
    bench_rig_free(bench);
    picture_release(&reflecting.picture);
    return first;
}

TEST(a_sticker_under_a_reflection_is_photographed_again_at_another_place)
{
    const FirstStops first = look_under_reflection(100);
    assert_true(!first.is_sure && first.is_repeated);
}

TEST(a_sure_scan_is_photographed_again_only_if_it_is_weak)
{
    int weak = 0;
    for (int percent = 0; percent <= 40; percent += 5) {
        const FirstStops first = look_under_reflection(percent);
        assert_int_equal(first.is_repeated, !first.is_sure || first.is_weak);
        assert_true(percent > 0 || !first.is_repeated);
        weak += first.is_sure && first.is_weak;
    }
    assert_true(weak > 0);
}

RUN_TESTS(CASE(only_what_is_in_doubt_is_photographed_again),
          CASE(a_sticker_under_a_reflection_is_photographed_again_at_another_place),
          CASE(a_sure_scan_is_photographed_again_only_if_it_is_weak))
