// Tests that a view which was learnt on the realistic twin reads its stickerless 4x4x4, and names
// each fault that then befalls a camera.
#include "common/base/io/file.h"
#include "common/picture/opencv.h"
#include "common/picture/picture_file.h"
#include "common/puzzle/pieces.h"
#include "tests/support/support.h"
#include "twin/twin.h"
#include "vision/view/files/view_scan.h"
#include "vision/view/learning/learning.h"

enum { EXAMPLES = 20, CAMERAS = 2, WIDTH = 200, HEIGHT = 150 };

static const PictureName NAMES[CAMERAS] = {{"a"}, {"b"}};

static void take_picture(Twin *twin, int index, Picture *picture)
{
    Camera *camera = twin_camera(twin, index);
    Frame frame;
    assert_ok(camera->frame_after(camera, 0, &frame, &error) &&
              opencv_resize(&(Picture){WIDTH, HEIGHT, frame.stride, frame.bytes}, WIDTH, HEIGHT,
                            picture, &error));
    camera->give_back(camera, &frame);
}

static void learn(Twin *twin, Random *random, const char *path)
{
    static ExampleFolder examples = {.count = EXAMPLES, .cameras = CAMERAS};
    static ViewFile file;
    static LearningReport report;
    memcpy(examples.camera_names, NAMES, sizeof NAMES);
    for (int i = 0; i < EXAMPLES; i++) {
        examples.cubes[i] = pieces_random_cube(4, random);
        twin_load_cube(twin, &examples.cubes[i]);
        for (int camera = 0; camera < CAMERAS; camera++)
            take_picture(twin, camera, &examples.pictures[camera][i]);
    }
    assert_ok(learning_run(&examples, &file, &report, &error) &&
              view_file_save(&file, path, &error));
    example_folder_release(&examples);
}

static bool scan_twin(Twin *twin, const char *folder, const char *view_path, Scan *scan)
{
    for (int camera = 0; camera < CAMERAS; camera++) {
        Picture picture;
        char path[PATH_MAX];
        take_picture(twin, camera, &picture);
        assert_ok(file_join_path(path, folder, camera ? "b.png" : "a.png", &error) &&
                  picture_write_png(&picture, path, &error));
        picture_release(&picture);
    }
    return view_scan_folder(folder, view_path, 0, NULL, scan, &error);
}

TEST(each_fault_is_named_with_its_picture)
{
    static const struct {
        CameraMishap mishap;
        const char *words;
    } faults[] = {
        {{.light_stops = -9}, "picture b: the picture is too dark"},
        {{.light_stops = 4}, "picture b: the picture is too bright"},
        {{.blur_percent = 7}, "picture b: the picture is blurred"},
        {{.is_mirrored = true}, "picture b: the picture is mirrored"},
        {{.covered_percent = 50}, "picture b: the cube seems to be covered"},
        {{.knock_right_percent = 6, .knock_roll_degrees = 4}, "picture b: the camera has moved"},
        {{.knock_down_percent = 45}, "picture b: the stickers are not where they were learnt"},
    };
    Rig rig = rig_named("revenger");
    rig.twin.is_realistic = true;
    for (int camera = 0; camera < CAMERAS; camera++) {
        rig.cameras.at[camera].width = WIDTH;
        rig.cameras.at[camera].height = HEIGHT;
    }
    Random random = {.state = 1};
    Clock clock = {.is_virtual = true};
    const Cube cube = pieces_random_cube(4, &random);
    Twin *twin = twin_new(&rig, &clock, &cube, 1, &error);
    const char *folder = scratch_folder();
    char view_path[PATH_MAX];
    assert_ok(twin && file_join_path(view_path, folder, "view.json", &error));
    learn(twin, &random, view_path);
    Scan scan;
    bool is_read = false;
    for (int tries = 0; tries < 6 && !is_read; tries++) { // each load brings another light
        twin_load_cube(twin, &cube);
        is_read = scan_twin(twin, folder, view_path, &scan);
    }
    assert_ok(is_read);
    assert_true(cube_equals_up_to_colours(&scan.cube, &cube));
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        twin_set_mishap(twin, 1, faults[i].mishap);
        assert_refused(scan_twin(twin, folder, view_path, &scan), faults[i].words);
    }
    twin_free(twin);
}

RUN_TESTS(CASE(each_fault_is_named_with_its_picture))
