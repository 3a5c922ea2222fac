// Tests a calibrated robot's scans: reading by its views, noticing a moved camera, and learning
// from solves. The camera sees the six faces side by side, in two rows.
#include "common/puzzle/pieces.h"
#include "controller/look.h"
#include "tests/support/support.h"
#include "tests/vision/synthetic/synthetic.h"
#include "vision/robot/teaching.h"

enum { WIDTH = 160, HEIGHT = 120, FACE_SIDE = 36, MARGIN = 22, LESSONS = 8 };

// How a picture differs from those of calibration.
typedef struct {
    double right, down, roll; // in pixels and radians
    double gains[3]; // 0 for 1
    bool has_inverted_blue;
    int covered_columns; // of pixels from the left, behind something pale
} Conditions;

static Rig rig;
static VisionCalibration calibration;
static CalibratedCamera *const camera = calibration.cameras;
static Observations *observations;
static Random random_numbers;
static Scan scan;
static double drift;

static Grid grid_of(int size, int face)
{
    const double pitch = (double)FACE_SIDE / size;
    const int row = face / 3;
    return (Grid){{pitch, 0, MARGIN + face % 3 * FACE_SIDE + pitch / 2 - 0.5, 0, pitch,
                   MARGIN + row * FACE_SIDE + pitch / 2 - 0.5},
                  GRID_USUAL_FILL};
}

// Returns the level of a channel at a point of the unmoved picture.
static double level_at(const Cube *cube, double x, double y, int channel)
{
    const int size = cube->size;
    const double column = (x - MARGIN) * size / FACE_SIDE;
    const double row = (y - MARGIN) * size / FACE_SIDE;
    if (column < 0 || column >= 3 * size || row < 0 || row >= 2 * size)
        return 110;
    if (fabs(column - round(column)) < 0.1 || fabs(row - round(row)) < 0.1)
        return 15;
    const int face = (int)row / size * 3 + (int)column / size;
    const int colour = cube->colour[(face * size + (int)row % size) * size + (int)column % size];
    return 20 + 0.8 * CUBE_STANDARD_RGB[colour][channel];
}

static Picture draw(const Cube *cube, Conditions conditions)
{
    Picture picture;
    assert_ok(picture_create(&picture, WIDTH, HEIGHT, &error));
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            const double from_x = x + 0.5 - conditions.right + conditions.roll * (y - HEIGHT / 2.0);
            const double from_y = y + 0.5 - conditions.down - conditions.roll * (x - WIDTH / 2.0);
            const uint64_t noise = random_next(&random_numbers);
            for (int channel = 0; channel < 3; channel++) {
                const double gain = conditions.gains[channel] > 0 ? conditions.gains[channel] : 1;
                const double level = x < conditions.covered_columns
                                         ? 170
                                         : gain * level_at(cube, from_x, from_y, channel);
                const bool is_inverted = conditions.has_inverted_blue && channel == 2;
                picture_at(&picture, x, y)[channel] =
                    (uint8_t)((is_inverted ? 240 - level : level) +
                              (double)(noise >> 8 * channel & 7));
            }
        }
    return picture;
}

static void calibrate_with(int size, bool has_hubs)
{
    random_numbers = (Random){.state = (uint64_t)size};
    rig = (Rig){.kinematics.size = size, .cameras = {1, .at = {{"side", .is_located = true}}}};
    memset(&calibration, 0, sizeof calibration);
    camera->view.size = size;
    for (int place = 0; place < sticker_count(size); place++) {
        const Grid grid = grid_of(size, (int)sticker_face(size, place));
        if (has_hubs && place % 9 == 4)
            continue;
        camera->view.patches[place] =
            patch_from_grid(&grid, place % size, place / size % size, WIDTH, HEIGHT);
    }
    Picture pictures[LESSONS];
    for (int i = 0; i < LESSONS; i++) {
        Cube cube = pieces_random_cube(size, &random_numbers);
        if (!has_hubs)
            cube_rotate(&cube, (Symmetry)random_below(&random_numbers, ROTATION_COUNT));
        pictures[i] = draw(&cube, (Conditions){0});
        const ViewExample example = view_example(&camera->view, &pictures[i], &cube);
        calibrated_camera_teach(camera, &example);
    }
    assert_ok(shift_find_landmarks(&camera->view, pictures, LESSONS, &camera->landmarks, &error));
    assert_ok(vision_calibration_fit(&calibration, 1, &error));
    for (int i = 0; i < LESSONS; i++)
        picture_release(&pictures[i]);
}

static void calibrate(int size)
{
    calibrate_with(size, false);
}

static void look_at(const Cube *cube, Conditions conditions)
{
    int stickers[STICKERS_MAX];
    for (int place = 0; place < STICKERS_MAX; place++)
        stickers[place] = place;
    observations_free(observations);
    assert_ok(observations = observations_new(&rig, &calibration, &error));
    Picture picture = draw(cube, conditions);
    assert_ok(observations_add(observations, 0, &picture, stickers, &error));
    picture_release(&picture);
}

static Cube look_at_new_cube(Conditions conditions)
{
    const Cube cube = pieces_random_cube(rig.kinematics.size, &random_numbers);
    look_at(&cube, conditions);
    return cube;
}

static bool resolve(void)
{
    const VisionTuning tuning = vision_tuning_default();
    return observations_resolve(observations, &tuning, &scan, &drift, &error);
}

static void hide_last_corner(int size, int facets)
{
    bool hidden[STICKERS_MAX] = {0};
    for (int facet = 0; facet < facets; facet++)
        hidden[orbit_of(size, ORBIT_CORNERS)->sticker[7][facet]] = true;
    observations_forget(observations, hidden);
}

TEST(a_legal_cube_is_read_even_with_a_corner_hidden)
{
    for (int size = SIZE_SMALLEST; size <= SIZE_LARGEST; size++) {
        calibrate(size);
        for (int facets = 0; facets <= 3; facets++) {
            const Cube cube = look_at_new_cube((Conditions){0});
            hide_last_corner(size, facets);
            assert_ok(resolve());
            assert_memory_equal(scan.cube.colour, cube.colour, (size_t)sticker_count(size));
        }
    }
}

TEST(a_misbuilt_cube_is_refused_and_named)
{
    for (int size = SIZE_SMALLEST; size <= SIZE_LARGEST; size++) {
        calibrate(size);
        for (int i = 0; i < 2 * USER_SWAPPED_FACES; i++) {
            const UserMistake mistake = (UserMistake)(i / 2);
            const Cube cube = pieces_random_cube(size, &random_numbers);
            MistakenCube mistaken;
            if (!synthetic_make_mistake(&cube, mistake, &random_numbers, &mistaken))
                continue;
            look_at(&mistaken.seen, (Conditions){0});
            // One sticker of the last corner is enough.
            hide_last_corner(size, mistake == USER_TWISTED_CORNER && i % 2 ? 2 : 0);
            assert_refused(resolve(), mistaken.words);
            assert_true(scan.confidence < 0.01 && drift < DRIFT_WARNING);
        }
    }
}

TEST(a_cube_is_read_or_its_twist_named_when_the_learnt_colours_no_longer_fit)
{
    for (int size = SIZE_SMALLEST; size <= SIZE_LARGEST; size++) {
        calibrate(size);
        const Cube cube = look_at_new_cube((Conditions){.has_inverted_blue = true});
        assert_ok(resolve());
        assert_true(cube_equals_up_to_colours(&scan.cube, &cube));
        MistakenCube mistaken;
        assert_true(synthetic_make_mistake(&cube, USER_TWISTED_CORNER, &random_numbers, &mistaken));
        look_at(&mistaken.seen, (Conditions){.has_inverted_blue = true});
        assert_refused(resolve(), mistaken.words);
    }
}

// Half of the ways look like a cube with two swapped pieces, and the others like a legal cube.
TEST(with_hidden_centres_each_way_up_is_refused_or_said_to_be_assumed)
{
    calibrate_with(3, true);
    const Cube scrambled = pieces_random_cube(3, &random_numbers);
    int assumed = 0;
    for (Symmetry way = 0; way < ROTATION_COUNT; way++) {
        Cube cube = scrambled;
        cube_rotate(&cube, way);
        look_at(&cube, (Conditions){0});
        if (!resolve()) {
            assert_refused(false, "the same way up");
            continue;
        }
        assumed++;
        assert_true(scan.rests_on_upright);
        assert_int_equal(cube_equals_up_to_colours(&scan.cube, &cube), way == 0);
        assert_ok(look_check_way_up(&scan, NULL, &error));
        if (way == 0)
            assert_ok(look_check_way_up(&scan, &scrambled, &error));
        else // a known scramble gives the way up away
            assert_refused(look_check_way_up(&scan, &scrambled, &error), "another way up");
    }
    assert_int_equal(assumed, ROTATION_COUNT / 2);
}

TEST(a_knocked_camera_is_named_and_the_light_is_not_blamed)
{
    // A sticker is 9 pixels wide, so the second lays most patches on other stickers.
    static const Conditions knocks[] = {
        {.right = 4.5}, {.down = 9}, {.right = -17, .down = 12}, {.roll = 0.2}};
    calibrate(4);
    for (size_t i = 0; i < COUNT_OF(knocks); i++) {
        look_at_new_cube(knocks[i]);
        assert_refused(resolve(), "[side] has moved since it was calibrated");
        assert_true(drift <= 0);
    }
    look_at_new_cube(knocks[1]);
    assert_refused(resolve(), "about 1.0 stickers");
}

TEST(other_light_and_a_solved_cube_are_no_knock)
{
    calibrate(4);
    look_at_new_cube((Conditions){.gains = {0.5, 0.4, 0.25}});
    assert_ok(observations_check_cameras(observations, &error));
    look_at_new_cube((Conditions){.gains = {0.7, 0.1, 0.1}}); // most stickers are nearly black
    assert_ok(observations_check_cameras(observations, &error));
    look_at_new_cube((Conditions){.right = 1, .down = -1});
    assert_ok(observations_check_cameras(observations, &error));
    const Cube solved = cube_solved(4);
    look_at(&solved, (Conditions){0});
    assert_ok(observations_check_cameras(observations, &error));
}

static bool teach(const Cube *cube)
{
    bool is_taught = false;
    assert_ok(
        teaching_add_scan(&calibration, observations, &(Scan){.cube = *cube}, &is_taught, &error));
    return is_taught;
}

TEST(solves_bring_the_colours_towards_a_new_light)
{
    const Conditions evening = {.gains = {1, 0.8, 0.55}};
    calibrate(3);
    const Cube first = look_at_new_cube(evening);
    assert_ok(resolve());
    const double before = drift;
    for (int i = 0; i < LESSONS; i++) {
        const Cube cube = look_at_new_cube(evening);
        assert_true(teach(&cube));
    }
    look_at(&first, evening);
    assert_ok(resolve());
    assert_true(before > DRIFT_WARNING && drift < 0.7 * before);
}

TEST(a_cube_whose_colours_have_other_numbers_teaches_nothing)
{
    calibrate(3);
    Cube cube = look_at_new_cube((Conditions){0});
    cube_recolour(&cube, (uint8_t[]){0, 2, 4, 3, 5, 1});
    assert_false(teach(&cube));
    assert_int_equal(camera->from_solves, 0);
}

TEST(a_frame_that_was_partly_covered_is_named_and_teaches_nothing)
{
    calibrate(4);
    const Cube cube = look_at_new_cube((Conditions){.covered_columns = WIDTH * 2 / 5});
    assert_refused(resolve(), "[side]: the cube seems to be covered");
    assert_false(teach(&cube));
    assert_int_equal(camera->from_solves, 0);
}

TEST(the_oldest_solve_gives_way_and_what_calibration_taught_stays)
{
    calibrate(2);
    const ViewExample last_taught = camera->examples[LESSONS - 1];
    for (int i = 0; i < SOLVE_EXAMPLES_MAX + 3; i++)
        calibrated_camera_add_solve(camera, &(ViewExample){.sample.rgb[0][0] = (uint8_t)i});
    assert_int_equal(camera->from_solves, SOLVE_EXAMPLES_MAX);
    assert_memory_equal(&camera->examples[LESSONS - 1], &last_taught, sizeof last_taught);
    assert_int_equal(camera->examples[LESSONS].sample.rgb[0][0], 3);
}

TEST(a_camera_without_landmarks_gets_them_from_a_solve)
{
    calibrate(4);
    camera->landmarks.count = 0;
    const Cube cube = look_at_new_cube((Conditions){0});
    assert_true(teach(&cube));
    look_at_new_cube((Conditions){.right = 5});
    assert_refused(resolve(), "has moved");
}

RUN_TESTS(CASE(a_legal_cube_is_read_even_with_a_corner_hidden),
          CASE(a_misbuilt_cube_is_refused_and_named),
          CASE(a_cube_is_read_or_its_twist_named_when_the_learnt_colours_no_longer_fit),
          CASE(with_hidden_centres_each_way_up_is_refused_or_said_to_be_assumed),
          CASE(a_knocked_camera_is_named_and_the_light_is_not_blamed),
          CASE(other_light_and_a_solved_cube_are_no_knock),
          CASE(solves_bring_the_colours_towards_a_new_light),
          CASE(a_cube_whose_colours_have_other_numbers_teaches_nothing),
          CASE(a_frame_that_was_partly_covered_is_named_and_teaches_nothing),
          CASE(the_oldest_solve_gives_way_and_what_calibration_taught_stays),
          CASE(a_camera_without_landmarks_gets_them_from_a_solve))
