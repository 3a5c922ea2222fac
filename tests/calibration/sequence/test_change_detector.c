// Tests that the change detector tells a motion from a change of the light.
#include "calibration/sequence/change_detector.h"
#include "tests/support/bench_rig.h"
#include "tests/support/support.h"
#include "vision/frame.h"

enum { SIDE = 40, WINDOW_SIDE = 8 };

// Shows a grey room with a bright window.
typedef struct {
    Camera camera;
    Picture picture;
    int window_left, window_level;
} WindowView;

static bool room_frame_after(Camera *camera, int64_t time_ns, Frame *frame, Error *failure)
{
    (void)failure;
    WindowView *room = (WindowView *)camera;
    memset(room->picture.pixels, 80, room->picture.stride * SIDE);
    for (int y = 0; y < WINDOW_SIDE; y++)
        memset(picture_at(&room->picture, room->window_left, y), room->window_level,
               (size_t)3 * WINDOW_SIDE);
    *frame = frame_of_picture(&room->picture, time_ns);
    return true;
}

static void keep_frame(Camera *camera, Frame *frame)
{
    (void)camera, (void)frame;
}

static bool differs(const ChangeDetector *detector)
{
    bool does = false;
    assert_ok(change_detector_compare(detector, 0, &does, &(int64_t){0}, &error));
    return does;
}

TEST(daylight_that_drifts_is_no_motion_but_a_shake_is)
{
    const Rig rig = rig_named("quad");
    const Cube cube = cube_solved(4);
    BenchRig *bench = bench_rig_new(&rig, &cube, 0);
    WindowView room = {.camera = {room_frame_after, keep_frame, NULL}, .window_level = 160};
    assert_ok(picture_create(&room.picture, SIDE, SIDE, &error));
    const ControllerParts parts = {&rig, &bench->clock, twin_driver(bench->twin),
                                   .cameras = {&room.camera}};
    ChangeDetector detector;
    assert_ok(change_detector_start(&detector, &parts, 0, &error));
    for (room.window_level = 200; room.window_level <= 250; room.window_level += 50) {
        assert_false(differs(&detector));
        assert_ok(change_detector_renew(&detector, &error));
    }
    room.window_level = 250;
    room.window_left = 2;
    assert_true(differs(&detector));
    change_detector_release(&detector);
    picture_release(&room.picture);
    bench_rig_free(bench);
}

RUN_TESTS(CASE(daylight_that_drifts_is_no_motion_but_a_shake_is))
