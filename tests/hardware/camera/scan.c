// Scans the twin's cube through libcamera's virtual cameras. `run` sets those up.
#include "common/base/io/file.h"
#include "common/base/io/text.h"
#include "common/puzzle/pieces.h"
#include "controller/look.h"
#include "tests/support/bench_rig.h"
#include "tests/support/jpeg_writer.h"
#include "tests/support/support.h"
#include "vision/cameras/cameras.h"
#include "vision/cameras/live/sensor.h"
#include "vision/frame.h"

enum { VIRTUAL_COUNT = 2, LIST_MAX = 256 };

// A virtual camera loads its picture when libcamera starts. So at each stop of the scan, the twin's
// pictures are written out and the cameras are opened anew.
typedef struct {
    Camera camera;
    int index;
} Relay;

static BenchRig *bench;
static Cameras *cameras;

static Rig two_camera_rig(void)
{
    Rig rig = rig_named("tests/samples/rig-v1.ini");
    for (int i = 0; i < VIRTUAL_COUNT; i++) {
        RigCamera *camera = &rig.cameras.at[i];
        camera->gain = camera->red_gain = camera->blue_gain = RIG_AUTOMATIC;
        camera->focus_dioptres = RIG_AUTOMATIC;
    }
    strcpy(rig.cameras.at[0].device, "ual-0");
    strcpy(rig.cameras.at[1].device, "Upper");
    return rig;
}

static void show(int index, const Picture *picture)
{
    char folder[32];
    snprintf(folder, sizeof folder, "/tmp/frames/%d", index);
    assert_ok(file_make_folders(folder, &error));
    size_t size = 0;
    uint8_t *bytes = jpeg_of(picture, true, &size);
    write_file(folder, "0.jpg", bytes, size);
    free(bytes);
}

static void show_black(void)
{
    Picture picture;
    assert_ok(picture_create(&picture, 64, 48, &error));
    for (int i = 0; i < VIRTUAL_COUNT; i++)
        show(i, &picture);
    picture_release(&picture);
}

static void show_twin(int64_t time_ns)
{
    for (int i = 0; i < bench->rig.cameras.count; i++) {
        Camera *camera = twin_camera(bench->twin, i);
        Frame frame;
        Picture picture;
        assert_ok(camera->frame_after(camera, time_ns, &frame, &error));
        assert_ok(frame_to_picture(&frame, &picture, &error));
        show(i, &picture);
        picture_release(&picture);
        camera->give_back(camera, &frame);
    }
}

static bool relay_frame_after(Camera *relay, int64_t time_ns, Frame *frame, Error *failure)
{
    const int index = ((Relay *)relay)->index;
    if (index == 0) {
        cameras_free(cameras);
        show_twin(time_ns);
        assert_ok(cameras = cameras_open(&bench->rig.cameras, &error));
    }
    Camera *camera = cameras_get(cameras, index);
    const int64_t asked_ns = clock_real_ns();
    if (!camera->frame_after(camera, asked_ns, frame, failure))
        return false;
    assert_int_equal(frame->format, FRAME_NV12);
    assert_int_equal(frame->width, bench->rig.cameras.at[index].width);
    assert_in_range(frame->exposure_start_ns, asked_ns, clock_real_ns());
    return true;
}

static void relay_give_back(Camera *relay, Frame *frame)
{
    Camera *camera = cameras_get(cameras, ((Relay *)relay)->index);
    camera->give_back(camera, frame);
}

static void assert_scans(const Rig *rig, uint64_t seed)
{
    show_black();
    const Cube cube = pieces_random_cube(4, &(Random){.state = seed});
    bench = bench_rig_new(rig, &cube, seed);
    Relay relays[] = {{{relay_frame_after, relay_give_back, NULL}, 0},
                      {{relay_frame_after, relay_give_back, NULL}, 1}};
    Controller *robot =
        controller_new(&(ControllerParts){.rig = &bench->rig,
                                          .clock = &bench->clock,
                                          .driver = twin_driver(bench->twin),
                                          .cameras = {&relays[0].camera, &relays[1].camera}},
                       &error);
    assert_ok(robot);
    ScanPlan scan_plan;
    Scan scan;
    assert_ok(scan_plan_make(&robot->planner->routes, &robot->parts.rig->cameras, &robot->state,
                             &scan_plan, &error));
    const bool ok = look_at_cube(robot, &scan_plan, NULL, &scan, &error) == LOOK_SURE;
    cameras_free(cameras);
    cameras = NULL;
    assert_ok(ok);
    assert_memory_equal(scan.cube.colour, cube.colour, 96);
    scan_plan_release(&scan_plan);
    controller_free(robot);
    bench_rig_free(bench);
}

TEST(one_camera_reads_the_cube)
{
    Rig rig = two_camera_rig();
    rig.cameras.count = 1;
    assert_scans(&rig, 1);
}

TEST(two_cameras_at_once_read_the_cube)
{
    const Rig rig = two_camera_rig();
    assert_scans(&rig, 2);
}

static void note(void *list, const char *id, const char *model)
{
    text_append(list, LIST_MAX, "%s is %s;", id, model);
}

TEST(cameras_are_listed_while_in_use_and_an_unnamed_one_takes_what_is_left)
{
    show_black();
    for (int named = 0; named < VIRTUAL_COUNT; named++) {
        Rig rig = two_camera_rig();
        rig.cameras.at[0].device[0] = '\0';
        snprintf(rig.cameras.at[1].device, sizeof rig.cameras.at[1].device, "virtual-%d", named);
        Cameras *both = cameras_open(&rig.cameras, &error);
        assert_ok(both);
        char list[LIST_MAX] = "";
        assert_ok(sensor_list(note, list, &error));
        assert_true(strstr(list, "virtual-0 is Lower;") && strstr(list, "virtual-1 is Upper;"));
        assert_refused(cameras_open(&rig.cameras, &error), "is in use");
        cameras_free(both);
    }
}

TEST(the_controls_that_a_camera_lacks_are_reported)
{
    show_black();
    const Rig rig = two_camera_rig();
    Cameras *both = cameras_open(&rig.cameras, &error);
    assert_ok(both);
    const CameraReport *report = cameras_report(both, 0);
    char list[4 * LIST_MAX] = "";
    for (int i = 0; i < report->missed_count; i++)
        text_append(list, sizeof list, "%s;", report->missed[i].detail);
    assert_non_null(strstr(list, "has no control for its exposure"));
    assert_non_null(strstr(list, "has no control for its white balance"));
    assert_int_equal(report->sensor_width, 400);
    assert_int_equal(report->crop.width, 0);
    cameras_free(both);
}

TEST(a_camera_or_format_that_is_not_there_is_named)
{
    show_black();
    Rig rig = two_camera_rig();
    strcpy(rig.cameras.at[1].format, "mjpeg");
    assert_refused(cameras_open(&rig.cameras, &error),
                   "[camera above]: the camera has no format mjpeg; it has nv12");
    strcpy(rig.cameras.at[1].device, "imx708");
    assert_refused(cameras_open(&rig.cameras, &error),
                   "no camera has \"imx708\" in its id or model");
}

RUN_TESTS(CASE(one_camera_reads_the_cube), CASE(two_cameras_at_once_read_the_cube),
          CASE(cameras_are_listed_while_in_use_and_an_unnamed_one_takes_what_is_left),
          CASE(the_controls_that_a_camera_lacks_are_reported),
          CASE(a_camera_or_format_that_is_not_there_is_named))
