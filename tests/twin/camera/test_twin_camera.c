// Tests the twin's camera: the timing of its frames, the fingers in them, and motion blur.
#include "tests/support/bench_rig.h"
#include "tests/support/support.h"
#include "vision/grid/grid.h"

static Picture take_picture(BenchRig *bench, int64_t after_ns, Frame *frame)
{
    Camera *camera = twin_camera(bench->twin, 0);
    assert_ok(camera->frame_after(camera, after_ns, frame, &error));
    return (Picture){frame->width, frame->height, frame->stride, frame->bytes};
}

TEST(frames_come_thirty_a_second_and_never_before_the_time_asked_for)
{
    const Rig rig = rig_named("quad");
    const Cube cube = cube_solved(4);
    BenchRig *bench = bench_rig_new(&rig, &cube, 1);
    Frame first;
    Frame second;
    take_picture(bench, 100 * NS_PER_MS, &first);
    take_picture(bench, first.exposure_start_ns + 1, &second);
    assert_in_range(first.exposure_start_ns, 100 * NS_PER_MS, 134 * NS_PER_MS);
    assert_int_equal(second.exposure_start_ns - first.exposure_start_ns, NS_PER_SECOND / 30);
    assert_int_equal(clock_now_ns(&bench->clock), second.exposure_start_ns + 8 * NS_PER_MS);
    bench_rig_free(bench);
}

TEST(fingers_cover_the_stickers_that_the_rig_says)
{
    const Rig rig = rig_named("quad");
    const Cube cube = scrambled("x"); // blue below
    for (uint64_t seed = 0; seed < 12; seed++) {
        BenchRig *bench = bench_rig_new(&rig, &cube, seed);
        const Group group = group_between(
            &rig, &bench->state.pose,
            gripping(seed < 6 ? ARM_R : ARM_F, "122333"[seed % 6] - '0', "323123"[seed % 6] - '0'));
        assert_ok(bench_rig_force(bench, &group, &error));
        Frame frame;
        Grid grid;
        const Picture picture = take_picture(bench, 0, &frame);
        unsigned hidden = 0;
        for (int place = 0; place < 16; place++)
            hidden |= (unsigned)mechanism_hides(&rig.kinematics, &rig.cameras.at[0],
                                                &bench->state.pose, 16 * FACE_D + place)
                      << place;
        assert_ok(grid_find(&picture, 4, hidden, &grid, &error));
        for (int place = 0; place < 16; place++) {
            float rgb[3];
            grid_sample(&grid, &picture, place % 4, place / 4, rgb);
            assert_int_equal(rgb[2] < 2 * rgb[0], hidden >> place & 1);
        }
        bench_rig_free(bench);
    }
}

static int count_sharp_edges(const Picture *picture)
{
    int count = 0;
    for (int y = 2; y < picture->height; y++)
        for (int x = 0; x < picture->width; x++)
            count += abs(picture_at(picture, x, y)[1] - picture_at(picture, x, y - 2)[1]) > 50;
    return count;
}

TEST(a_frame_exposed_in_motion_is_blurred)
{
    const Rig rig = rig_named("quad");
    const Cube cube = cube_solved(4);
    BenchRig *bench = bench_rig_new(&rig, &cube, 1);
    Group group = group_between(&rig, &bench->state.pose, gripping(ARM_R, 2, 2));
    assert_ok(executor_append(bench->executor, &(Plan){&group, 1, 1}, &error) &&
              executor_wait_all(bench->executor, &error));
    Frame frame;
    Picture picture = take_picture(bench, 0, &frame);
    const int still = count_sharp_edges(&picture);
    const Pose pose = gripping(ARM_R, 2, 2);
    group = group_between(&rig, &pose, (Pose){.at = {1, 2, -1, 2}});
    assert_ok(executor_append(bench->executor, &(Plan){&group, 1, 1}, &error));
    picture = take_picture(bench, 0, &frame);
    assert_true(count_sharp_edges(&picture) < still / 3);
    bench_rig_free(bench);
}

TEST(a_motion_that_stays_within_the_corner_cut_is_blurred_too)
{
    Rig rig = rig_named("quad");
    rig.twin.corner_cut_hundredths = 2500;
    const Cube cube = cube_solved(4);
    BenchRig *bench = bench_rig_new(&rig, &cube, 1);
    const Group group = group_between(&rig, &bench->state.pose, gripping(ARM_R, 2, 2));
    assert_ok(bench_rig_force(bench, &group, &error));
    Frame frame;
    Picture picture = take_picture(bench, 0, &frame);
    const int still = count_sharp_edges(&picture);
    Batch batch = {.count = 2};
    for (Arm arm = ARM_R; arm <= ARM_L; arm++) // each turns by 22.5 degrees during the next frame
        batch.segments[arm] = (Segment){.joint = joint_of_wrist(arm),
                                        .target_steps = 200,
                                        .start_ns = frame.exposure_start_ns + NS_PER_SECOND / 30,
                                        .duration_ns = 8 * NS_PER_MS};
    assert_ok(twin_driver(bench->twin)->submit(twin_driver(bench->twin), &batch, &error));
    picture = take_picture(bench, 0, &frame);
    assert_true(count_sharp_edges(&picture) < still / 3);
    bench_rig_free(bench);
}

RUN_TESTS(CASE(frames_come_thirty_a_second_and_never_before_the_time_asked_for),
          CASE(fingers_cover_the_stickers_that_the_rig_says),
          CASE(a_frame_exposed_in_motion_is_blurred),
          CASE(a_motion_that_stays_within_the_corner_cut_is_blurred_too))
