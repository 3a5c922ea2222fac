// Tests that a robot's refused scan names the fault of its camera, and no other.
#include "common/puzzle/pieces.h"
#include "controller/diagnosis.h"
#include "controller/look.h"
#include "tests/support/bench_rig.h"
#include "tests/support/support.h"
#include "twin/twin.h"

static const char *const FAULT_WORDS[] = {
    [CAMERA_DARK] = "too dark",     [CAMERA_BRIGHT] = "too bright", [CAMERA_BLURRED] = "blurred",
    [CAMERA_MIRRORED] = "mirrored", [CAMERA_COVERED] = "covered",   [CAMERA_MOVED] = "moved",
};

// A camera with something pale in front of the left half of its picture.
typedef struct {
    Camera camera;
    Camera *real;
} PaleCover;

static bool covered_frame_after(Camera *camera, int64_t time_ns, Frame *frame, Error *failure)
{
    Camera *real = ((PaleCover *)camera)->real;
    assert_ok(real->frame_after(real, time_ns, frame, failure));
    for (size_t y = 0; y < (size_t)frame->height; y++)
        memset((uint8_t *)frame->bytes + y * frame->stride, 200, 3 * (size_t)frame->width / 2);
    return true;
}

static void covered_give_back(Camera *camera, Frame *frame)
{
    Camera *real = ((PaleCover *)camera)->real;
    real->give_back(real, frame);
}

typedef enum { AS_IN_RIG_FILE, WITH_PALE_COVER } Spoiling;

// Returns the message of a look that must be refused.
static Error refusal_of(const Rig *rig, const Cube *cube, uint64_t seed, Spoiling spoiling)
{
    Clock clock = {.is_virtual = true};
    Twin *twin = twin_new(rig, &clock, cube, seed, &error);
    assert_ok(twin);
    ControllerParts parts = {.rig = rig, .clock = &clock};
    twin_get_devices(twin, &parts.driver, parts.cameras);
    PaleCover cover = {{covered_frame_after, covered_give_back, NULL}, parts.cameras[0]};
    if (spoiling == WITH_PALE_COVER)
        parts.cameras[0] = &cover.camera;
    Controller *robot = controller_new(&parts, &error);
    ScanPlan plan;
    assert_ok(robot &&
              scan_plan_make(&robot->planner->routes, &rig->cameras, &robot->state, &plan, &error));
    CapturedFrames frames = {0};
    Scan scan;
    Error refusal;
    assert_int_not_equal(look_at_cube(robot, &plan, &frames, &scan, &refusal), LOOK_SURE);
    diagnosis_explain(&frames, rig, NULL, &refusal);
    captured_frames_release(&frames);
    scan_plan_release(&plan);
    controller_free(robot);
    twin_free(twin);
    return refusal;
}

static void assert_names_only(const Error *refusal, CameraFault fault)
{
    for (CameraFault other = CAMERA_DARK; other <= CAMERA_MOVED; other++)
        if ((strstr(refusal->message, FAULT_WORDS[other]) != NULL) != (other == fault))
            fail_msg("fault %d: %s", fault, refusal->message);
}

static void check_faults_from(CameraFault first, Rig *rig, const char *camera)
{
    const Cube cube = pieces_random_cube(rig->kinematics.size, &(Random){.state = 1});
    for (CameraFault fault = first; fault <= CAMERA_MOVED; fault++) {
        rig->twin.camera_fault = (int)fault;
        const Error refusal = refusal_of(rig, &cube, 1, AS_IN_RIG_FILE);
        assert_names_only(&refusal, fault);
        assert_non_null(strstr(refusal.message, camera));
    }
}

TEST(each_fault_of_a_camera_that_faces_the_cube_is_named)
{
    Rig rig = rig_with_keys("quad", "width = 160\nheight = 120");
    check_faults_from(CAMERA_DARK, &rig, "[camera]");
}

TEST(the_corner_camera_that_is_mirrored_covered_or_moved_is_named)
{
    Rig rig = rig_named("direct");
    for (RigCamera *camera = rig.cameras.at; camera < rig.cameras.at + 2; camera++) {
        camera->width = 240;
        camera->height = 180;
    }
    check_faults_from(CAMERA_MIRRORED, &rig, "[camera upper]");
}

TEST(a_pale_cover_is_no_knock_even_among_clutter)
{
    Rig rig = rig_with_keys("quad", "width = 160\nheight = 120");
    rig.twin.is_realistic = true;
    const Cube cube = pieces_random_cube(4, &(Random){.state = 1});
    const Error refusal = refusal_of(&rig, &cube, 1, WITH_PALE_COVER);
    assert_names_only(&refusal, CAMERA_COVERED);
}

TEST(a_twisted_corner_is_not_blamed_on_the_camera)
{
    const Rig rig = rig_with_keys("quad", "width = 160\nheight = 120");
    Cube cube = pieces_random_cube(4, &(Random){.state = 2});
    const uint8_t *corner = orbit_of(4, ORBIT_CORNERS)->sticker[0];
    const Cube legal = cube;
    for (int i = 0; i < 3; i++)
        cube.colour[corner[i]] = legal.colour[corner[(i + 1) % 3]];
    const Error refusal = refusal_of(&rig, &cube, 2, AS_IN_RIG_FILE);
    assert_non_null(strstr(refusal.message, "a corner is twisted"));
    assert_names_only(&refusal, CAMERA_SOUND);
}

RUN_TESTS(CASE(each_fault_of_a_camera_that_faces_the_cube_is_named),
          CASE(the_corner_camera_that_is_mirrored_covered_or_moved_is_named),
          CASE(a_pale_cover_is_no_knock_even_among_clutter),
          CASE(a_twisted_corner_is_not_blamed_on_the_camera))
