// Tests the learning of fixed cameras, and the reading of cubes, on the twin's realistic pictures.
#include "common/puzzle/pieces.h"
#include "tests/support/support.h"
#include "twin/twin.h"
#include "vision/frame.h"
#include "vision/view/colours/match.h"
#include "vision/view/locate.h"
#include "vision/view/read.h"
#include "vision/view/view_json.h"

enum { CAMERAS = 2, TAUGHT = 16, TRIALS = 6 };

// Two corner cameras, and what they have seen and learnt.
static struct {
    Rig rig;
    Clock clock;
    Twin *twin;
    Random random;
    Cube cubes[TAUGHT];
    Picture pictures[CAMERAS][TAUGHT];
    ViewExample examples[CAMERAS][TAUGHT];
    View views[CAMERAS];
} robot;
static ViewFrame frames[CAMERAS];
static Scan scan;

static void learn(int camera)
{
    View *view = &robot.views[camera];
    assert_ok(view_locate(robot.pictures[camera], robot.cubes, TAUGHT, view, &error));
    for (int i = 0; i < TAUGHT; i++)
        robot.examples[camera][i] = view_example(view, &robot.pictures[camera][i], &robot.cubes[i]);
    assert_ok(view_fit(view, robot.examples[camera], TAUGHT, &error));
}

static void start(const char *name, int size, bool is_realistic)
{
    robot.rig = rig_sized(name, size);
    robot.rig.twin.is_realistic = is_realistic;
    for (int camera = 0; camera < CAMERAS; camera++) {
        robot.rig.cameras.at[camera].width = 60 * size;
        robot.rig.cameras.at[camera].height = 45 * size;
    }
    robot.clock = (Clock){.is_virtual = true};
    robot.random = (Random){.state = 1};
    robot.twin = twin_new(&robot.rig, &robot.clock, (Cube[]){cube_solved(size)}, 1, &error);
    assert_ok(robot.twin != NULL);
    for (int i = 0; i < TAUGHT; i++) {
        robot.cubes[i] = pieces_random_cube(size, &robot.random);
        twin_load_cube(robot.twin, &robot.cubes[i]);
        for (int camera = 0; camera < CAMERAS; camera++)
            assert_ok(frame_take_picture(twin_camera(robot.twin, camera), 0,
                                         &robot.pictures[camera][i], &error));
    }
    for (int camera = 0; camera < CAMERAS; camera++)
        learn(camera);
}

static void end(void)
{
    twin_free(robot.twin);
    for (int i = 0; i < CAMERAS * TAUGHT; i++)
        picture_release(&robot.pictures[i / TAUGHT][i % TAUGHT]);
}

static void photograph(const Cube *cube)
{
    twin_load_cube(robot.twin, cube);
    for (int camera = 0; camera < CAMERAS; camera++) {
        Picture picture;
        assert_ok(frame_take_picture(twin_camera(robot.twin, camera), 0, &picture, &error));
        const ViewSample sample = view_sample(&robot.views[camera], &picture);
        frames[camera] = view_frame(&robot.views[camera], &sample);
        picture_release(&picture);
    }
}

static ViewVerdict read_frames(void)
{
    return view_read(frames, CAMERAS, &scan, &error).verdict;
}

// Returns whether the frames are accepted, and fails if they are taken for another cube.
static bool is_read_as(const Cube *cube)
{
    if (read_frames() != VIEW_SURE)
        return false;
    assert_memory_equal(scan.cube.colour, cube->colour, (size_t)sticker_count(cube->size));
    return true;
}

// A robot that is unsure shows the stickers at other places, and weighs all its pictures together.
// Here the cube is rotated, and its pictures are added to those that were just taken.
static bool is_read_at_second_look(const Cube *cube)
{
    const Symmetry rotation = symmetry_about(FACE_R, 1);
    ViewFrame both[2 * CAMERAS] = {frames[0], frames[1]};
    Cube rotated = *cube;
    cube_rotate(&rotated, rotation);
    photograph(&rotated);
    for (int camera = 0; camera < CAMERAS; camera++) {
        both[CAMERAS + camera] = frames[camera];
        for (int sticker = 0; sticker < sticker_count(cube->size); sticker++)
            both[CAMERAS + camera].stickers[symmetry_move_sticker(rotation, cube->size, sticker)] =
                sticker;
    }
    if (view_read(both, COUNT_OF(both), &scan, &error).verdict != VIEW_SURE)
        return false;
    assert_memory_equal(scan.cube.colour, cube->colour, (size_t)sticker_count(cube->size));
    return true;
}

static void check_new_cubes(int size)
{
    int read = 0;
    for (int i = 0; i < TRIALS; i++) {
        const Cube cube = i ? pieces_random_cube(size, &robot.random) : cube_solved(size);
        photograph(&cube);
        read += is_read_as(&cube) || is_read_at_second_look(&cube);
    }
    assert_true(read >= TRIALS - 1);
}

static void check_twisted_corners(int size)
{
    const Orbit *corners = orbit_of(size, ORBIT_CORNERS);
    int named = 0;
    for (int slot = 0; slot < corners->slots; slot++) {
        const Cube legal = pieces_random_cube(size, &robot.random);
        Cube twisted = legal;
        for (int facet = 0; facet < 3; facet++)
            twisted.colour[corners->sticker[slot][facet]] =
                legal.colour[corners->sticker[slot][(facet + 1 + slot % 2) % 3]];
        photograph(&twisted);
        assert_int_not_equal(read_frames(), VIEW_SURE);
        named += strstr(error.message, "a corner is twisted") != NULL;
    }
    assert_true(named > corners->slots / 2);
}

static void check_foreign_frames(int size)
{
    const Cube cube = pieces_random_cube(size, &robot.random);
    photograph(&cube);
    for (int place = 0; place < STICKERS_MAX; place++) // no cube
        for (int channel = 0; channel < 3; channel++)
            frames[1].sample.rgb[place][channel] = (uint8_t)random_below(&robot.random, 256);
    const ViewOutcome outcome = view_read(frames, CAMERAS, &scan, &error);
    assert_int_equal(outcome.verdict, VIEW_UNFAMILIAR);
    assert_int_equal(outcome.worst_frame, 1);
    frames[1].sample = robot.examples[1][0].sample; // of another cube
    assert_int_not_equal(read_frames(), VIEW_SURE);
    for (int level = 0; level <= UINT8_MAX; level += UINT8_MAX / 3) {
        memset(&frames[1].sample, level, sizeof frames[1].sample);
        assert_int_not_equal(read_frames(), VIEW_SURE);
    }
    for (int percent = 3; percent <= 12; percent += 3) {
        twin_set_mishap(robot.twin, 0, (CameraMishap){.knock_right_percent = percent});
        photograph(&cube);
        assert_true(!is_read_as(&cube) || percent < 12);
    }
}

static void check_robot(const char *name, int size)
{
    start(name, size, true);
    check_new_cubes(size);
    check_twisted_corners(size);
    check_foreign_frames(size);
    end();
}

TEST(a_2x2x2_is_read_and_never_misread)
{
    check_robot("revenger", 2);
}

TEST(a_3x3x3_behind_hubs_is_read_and_never_misread)
{
    check_robot("direct", 3);
}

TEST(a_4x4x4_is_read_and_never_misread)
{
    check_robot("revenger", 4);
}

// Paints the middle of a place, and enough around it to hide it all.
static void cover(Picture *picture, Point2 middle, const uint8_t rgb[3])
{
    const int reach = picture->height / 9;
    for (int y = -reach; y <= reach; y++)
        for (int x = -reach; x <= reach; x++)
            memcpy(picture_at(picture, (int)(middle.x * picture->width) + x,
                              (int)(middle.y * picture->height) + y),
                   rgb, 3);
}

TEST(a_hidden_sticker_is_inferred_and_not_sampled)
{
    enum { U9 = 8 };
    start("direct", 3, false);
    const Point2 middle = patch_middle(&robot.views[0].patches[U9]);
    for (int i = 0; i < TAUGHT; i++) // something whose colour changes as a sticker's might
        cover(&robot.pictures[0][i], middle,
              CUBE_STANDARD_RGB[random_below(&robot.random, COLOUR_COUNT)]);
    learn(0);
    assert_false(view_sees(&robot.views[0], U9));
    for (int place = 0; place < sticker_count(3); place++)
        assert_false(view_sees(&robot.views[0], place) && sticker_face(3, place) >= FACE_D);
    check_new_cubes(3);
    end();
}

TEST(centres_that_never_changed_are_read_where_they_are_in_sight)
{
    start("direct", 3, false);
    Cube cube = pieces_random_cube(3, &robot.random);
    cube_rotate(&cube, symmetry_about(FACE_U, 2));
    photograph(&cube);
    assert_true(is_read_as(&cube));
    assert_false(scan.rests_on_upright);
    end();
}

// Photographs the cube after a rotation, with the centres hidden of all faces from `hidden` on.
static Cube photograph_rotated(Cube cube, Symmetry rotation, Face hidden)
{
    cube_rotate(&cube, rotation);
    photograph(&cube);
    for (int camera = 0; camera < CAMERAS; camera++)
        for (Face face = hidden; face < FACE_COUNT; face++)
            frames[camera].stickers[9 * face + 4] = -1;
    return cube;
}

TEST(hidden_centres_are_assumed_only_while_the_seen_ones_agree)
{
    start("direct", 3, false);
    const Cube upright = pieces_random_cube(3, &robot.random);
    photograph_rotated(upright, 0, FACE_R);
    assert_true(is_read_as(&upright));
    assert_true(scan.rests_on_upright);
    photograph_rotated(upright, symmetry_about(FACE_F, 2), FACE_R);
    assert_int_not_equal(read_frames(), VIEW_SURE);
    const Cube rotated = photograph_rotated(upright, symmetry_about(FACE_F, 2), FACE_F);
    assert_true(is_read_as(&rotated));
    photograph_rotated(upright, symmetry_about(FACE_F, 1), FACE_U);
    assert_int_equal(read_frames(), VIEW_MISBUILT);
    assert_non_null(strstr(error.message, "must be the same way up"));
    end();
}

TEST(the_same_pictures_again_make_a_scan_no_surer)
{
    start("revenger", 2, false);
    photograph((Cube[]){pieces_random_cube(2, &robot.random)});
    // More and more glare, until the readings are weak.
    while (read_frames() == VIEW_SURE && scan.confidence > 1 - 1e-6)
        for (int i = 0; i < CAMERAS * STICKERS_MAX * 3; i++) {
            uint8_t *level = &frames[i % CAMERAS].sample.rgb[i / CAMERAS / 3][i / CAMERAS % 3];
            *level = (uint8_t)(20 + *level * 9 / 10);
        }
    const double weak = scan.confidence;
    assert_true(weak > 0 && weak < 1);
    const ViewFrame twice[] = {frames[0], frames[1], frames[0], frames[1]};
    view_read(twice, COUNT_OF(twice), &scan, &error);
    assert_true(fabs(log((1 - scan.confidence) / (1 - weak))) < 0.01);
    end();
}

TEST(a_finger_does_not_match_and_another_light_does)
{
    enum { PLACE = 3 };
    bool matches[STICKERS_MAX];
    start("revenger", 2, false);
    ViewExample example = robot.examples[0][0];
    for (int place = 0; place < sticker_count(2); place++)
        for (int channel = 0; channel < 3; channel++)
            example.sample.rgb[place][channel] -= example.sample.rgb[place][channel] / 3;
    memcpy(example.sample.rgb[PLACE], (uint8_t[]){90, 20, 110}, 3);
    view_match(&robot.views[0], &example, matches);
    assert_true(view_sees(&robot.views[0], PLACE));
    for (int place = 0; place < sticker_count(2); place++)
        assert_int_equal(matches[place], view_sees(&robot.views[0], place) && place != PLACE);
    end();
}

// Scales the frames' readings, as a camera's gain and white balance do.
static void relight(const double gains[3])
{
    for (int i = 0; i < CAMERAS * STICKERS_MAX * 3; i++) {
        uint8_t *level = &frames[i % CAMERAS].sample.rgb[i / CAMERAS / 3][i / CAMERAS % 3];
        *level = (uint8_t)fmin(UINT8_MAX, *level * gains[i / CAMERAS % 3]);
    }
}

TEST(light_far_from_that_of_the_examples_is_read)
{
    static const double gains[][3] = {{0.25, 0.25, 0.25}, {1.4, 1, 0.55}, {0.6, 1, 1.4}};
    start("revenger", 2, false);
    for (size_t i = 0; i < COUNT_OF(gains); i++) {
        const Cube cube = pieces_random_cube(2, &robot.random);
        photograph(&cube);
        relight(gains[i]);
        assert_true(is_read_as(&cube));
    }
    end();
}

TEST(stickers_are_found_under_a_strong_colour_cast)
{
    static const double gains[] = {1, 0.7, 0.35};
    start("revenger", 2, false);
    for (Picture *picture = robot.pictures[0]; picture < robot.pictures[0] + TAUGHT; picture++)
        for (int i = 0; i < 3 * picture->width * picture->height; i++) {
            uint8_t *rgb = picture_at(picture, i / 3 % picture->width, i / 3 / picture->width);
            rgb[i % 3] = (uint8_t)(gains[i % 3] * (100 + 0.6 * rgb[i % 3])); // glossy, in lamplight
        }
    learn(0);
    for (int place = 0; place < sticker_count(2); place++)
        assert_int_equal(view_sees(&robot.views[0], place), sticker_face(2, place) < FACE_D);
    end();
}

TEST(a_clipped_channel_has_the_probability_of_reaching_its_bound)
{
    const Triple white = tone_of((uint8_t[]){255, 255, 255});
    const Triple above = {{0.2, 0.2, 0.2}};
    const Matrix3 noise = matrix_of_noise(0.02, 0);
    assert_float_equal(colour_match(white, white, noise).likelihood, 1.0 / 8, 0.001);
    assert_true(colour_match(white, triple_plus(white, 1, above), noise).likelihood > 0.99);
    assert_true(colour_match(white, triple_plus(white, -1, above), noise).likelihood < 0.001);
    // An orange that is brighter than expected in all channels, of which red clips.
    const Triple orange = tone_of((uint8_t[]){255, 160, 80});
    const ColourMatch match = colour_match(
        orange, triple_plus(orange, 1, (Triple){{0.1, -0.1, -0.1}}), matrix_of_noise(0.01, 0.1));
    assert_true(match.is_open[0] && match.channels == 2 && match.squares < 2);
    assert_float_equal(match.miss.at[0], 0.1, 0.01);
}

TEST(a_colour_that_a_place_never_showed_gets_the_places_shade_and_glare)
{
    static View view = {.size = 4};
    static ViewExample examples[COLOUR_COUNT];
    enum { MISSING = FACE_R };
    for (int place = 0; place < STICKERS_MAX; place++) {
        patch_add(&view.patches[place], (Point2){0.5, 0.5});
        for (int colour = 0; colour < COLOUR_COUNT; colour++) {
            examples[colour].colours[place] = (uint8_t)colour;
            for (int channel = 0; channel < 3; channel++)
                examples[colour].sample.rgb[place][channel] =
                    (uint8_t)(CUBE_STANDARD_RGB[colour][channel] * (0.4 + place % 4 / 10.0) +
                              15 * (place % 5));
        }
    }
    examples[MISSING].colours[4] = VIEW_HIDDEN;
    assert_ok(view_fit(&view, examples, COLOUR_COUNT, &error));
    float rgb[3];
    view_colour(&view, 4, MISSING, rgb);
    for (int channel = 0; channel < 3; channel++)
        assert_float_equal(rgb[channel], examples[MISSING].sample.rgb[4][channel], 5);
    assert_ok(view_fit(&view, examples, COLOUR_COUNT - 1, &error));
    assert_false(view_has_colours(&view));
}

TEST(patches_and_examples_come_back_from_json)
{
    static View view = {.size = 3};
    static View back;
    ViewExample example = {.sample.rgb[7] = {1, 128, 255}};
    ViewExample example_back;
    int count = 0;
    memset(example.colours, VIEW_HIDDEN, sizeof example.colours);
    example.colours[7] = FACE_B;
    example.colours[4] = FACE_L; // a centre, which the view does not see
    patch_add(&view.patches[7], (Point2){0, 0.9999});
    patch_add(&view.patches[7], (Point2){0.25, 0.5});
    json_t *patches = view_patches_to_json(&view);
    json_t *examples = view_examples_to_json(&view, &example, 1);
    assert_ok(view_patches_from_json(patches, 3, &back, &error));
    assert_memory_equal(back.patches, view.patches, sizeof view.patches);
    assert_ok(view_examples_from_json(examples, &back, 1, &example_back, &count, &error));
    assert_int_equal(count, 1);
    assert_memory_equal(&example_back, &example, sizeof example);
    assert_refused(view_examples_from_json(examples, &back, 0, NULL, &count, &error), "at most 0");
    assert_refused(view_patches_from_json(patches, 2, &back, &error), "not those of a 2x2x2");
    assert_refused(view_examples_from_json(examples, &back, 1, &example_back, &count, &error),
                   "example 1 is damaged");
    json_decref(patches);
    json_decref(examples);
}

RUN_TESTS(CASE(a_2x2x2_is_read_and_never_misread),
          CASE(a_3x3x3_behind_hubs_is_read_and_never_misread),
          CASE(a_4x4x4_is_read_and_never_misread),
          CASE(a_hidden_sticker_is_inferred_and_not_sampled),
          CASE(centres_that_never_changed_are_read_where_they_are_in_sight),
          CASE(hidden_centres_are_assumed_only_while_the_seen_ones_agree),
          CASE(the_same_pictures_again_make_a_scan_no_surer),
          CASE(a_finger_does_not_match_and_another_light_does),
          CASE(light_far_from_that_of_the_examples_is_read),
          CASE(stickers_are_found_under_a_strong_colour_cast),
          CASE(a_clipped_channel_has_the_probability_of_reaching_its_bound),
          CASE(a_colour_that_a_place_never_showed_gets_the_places_shade_and_glare),
          CASE(patches_and_examples_come_back_from_json))
