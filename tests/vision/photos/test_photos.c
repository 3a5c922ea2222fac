// Tests the scanning of folders of synthetic photos, with its errors and annotated pictures.
#include "common/base/io/file.h"
#include "common/picture/opencv.h"
#include "common/picture/picture_file.h"
#include "common/puzzle/pieces.h"
#include "tests/support/support.h"
#include "tests/vision/synthetic/synthetic.h"
#include "vision/disk_scan.h"

static const PhotoConditions PLAIN = {
    .side = 150, .face_width = 0.6, .gain = {0.9, 0.9, 0.9}, .blur_pixels = 0.6, .noise_levels = 2};

static Scan scan;

static void take(const char *folder, const SyntheticCube *synthetic, Face face,
                 const PhotoConditions *conditions, int quarters, Random *random)
{
    Picture picture;
    Picture turned;
    char path[PATH_MAX];
    assert_ok(
        file_join_path(path, folder, (char[]){FACE_LETTERS[face], '.', 'p', 'n', 'g', 0}, &error));
    assert_ok(synthetic_photograph(synthetic, face, conditions, random, &picture, &error));
    assert_ok(opencv_rotate(&picture, false, quarters, &turned, &error));
    assert_ok(picture_write_png(&turned, path, &error));
    picture_release(&picture);
    picture_release(&turned);
}

static SyntheticCube scrambled_synthetic(int size, Body body, Random *random)
{
    SyntheticCube synthetic = synthetic_cube(size, body, random);
    synthetic.cube = pieces_random_cube(size, random);
    return synthetic;
}

static void take_all(const char *folder, const SyntheticCube *synthetic,
                     const PhotoConditions *conditions, Random *random)
{
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        take(folder, synthetic, face, conditions, 0, random);
}

TEST(every_size_and_body_is_read_by_hand_among_clutter)
{
    Random random = {.state = 1};
    const char *folder = scratch_folder();
    for (int i = 0; i < 3 * BODY_COUNT; i++) {
        const SyntheticCube synthetic = scrambled_synthetic(2 + i % 3, (Body)(i / 3), &random);
        for (Face face = FACE_U; face < FACE_COUNT; face++) {
            PhotoConditions conditions = synthetic_conditions(&random);
            conditions.side = 180;
            take(folder, &synthetic, face, &conditions, i % 2 ? random_below(&random, 4) : 0,
                 &random);
        }
        assert_ok(disk_scan_read(folder, 0, &scan, &error));
        assert_true(cube_equals_up_to_colours(&scan.cube, &synthetic.cube));
    }
}

TEST(tiny_and_steeply_tilted_faces_are_read)
{
    Random random = {.state = 2};
    const char *folder = scratch_folder();
    PhotoConditions all_conditions[] = {PLAIN, PLAIN};
    all_conditions[0].side = 56; // 8 pixels from one sticker to the next
    all_conditions[0].blur_pixels = 0.4;
    all_conditions[1].tilt = 0.55;
    all_conditions[1].tilt_towards = 1;
    for (size_t i = 0; i < COUNT_OF(all_conditions); i++) {
        const SyntheticCube synthetic = scrambled_synthetic(4, BODY_BLACK, &random);
        take_all(folder, &synthetic, &all_conditions[i], &random);
        assert_ok(disk_scan_read(folder, 4, &scan, &error));
        assert_true(cube_equals_up_to_colours(&scan.cube, &synthetic.cube));
    }
}

TEST(the_photo_at_fault_is_named)
{
    Random random = {.state = 3};
    const char *folder = scratch_folder();
    const SyntheticCube synthetic = scrambled_synthetic(3, BODY_BLACK, &random);
    const SyntheticCube other = scrambled_synthetic(4, BODY_BLACK, &random);
    take_all(folder, &synthetic, &PLAIN, &random);
    assert_refused(disk_scan_read(folder, 4, &scan, &error), "this is a 3x3x3, not a 4x4x4");
    take(folder, &other, FACE_L, &PLAIN, 0, &random);
    assert_refused(disk_scan_read(folder, 0, &scan, &error),
                   "L.png: this shows a 4x4 face, but the other photos 3x3");
    PhotoConditions far = PLAIN;
    far.face_width = 0.01;
    take(folder, &synthetic, FACE_R, &far, 0, &random);
    assert_refused(disk_scan_read(folder, 0, &scan, &error), "R.png: found no cube");
    assert_non_null(strstr(error.message, "Check also: L.png"));
}

static int pixels_in_doubt(const char *folder, const char *name)
{
    char path[PATH_MAX];
    Picture picture;
    assert_ok(file_join_path(path, folder, name, &error) &&
              picture_read(path, 0, &picture, &error));
    int count = 0;
    for (int i = 0; i < picture.width * picture.height; i++)
        count += memcmp(picture_at(&picture, i % picture.width, i / picture.width), "\xff\x00\xff",
                        3) == 0;
    picture_release(&picture);
    return count;
}

TEST(a_refused_scan_is_annotated_with_its_doubts)
{
    Random random = {.state = 4};
    const char *folder = scratch_folder();
    SyntheticCube synthetic = synthetic_cube(4, BODY_BLACK, &random);
    synthetic.cube = scrambled("Rw U Fw' D2 Lw");
    take_all(folder, &synthetic, &PLAIN, &random);
    // Five centres of one colour: any of them may be the false one, but no other sticker.
    synthetic.cube.colour[5] = (uint8_t)((synthetic.cube.colour[5] + 1) % COLOUR_COUNT);
    take(folder, &synthetic, FACE_U, &PLAIN, 0, &random);
    assert_refused(disk_scan_read_annotated(folder, 0, folder, &scan, &error), "in doubt");
    int clear_faces = 0;
    for (Face face = FACE_U; face < FACE_COUNT; face++) {
        char name[] = "?-seen.png";
        name[0] = FACE_LETTERS[face];
        const bool in_doubt = memchr(&scan.doubtful[16 * (size_t)face], true, 16) != NULL;
        assert_int_equal(pixels_in_doubt(folder, name) > 100, in_doubt);
        clear_faces += !in_doubt;
    }
    assert_in_range(clear_faces, 1, 5);
}

// Fills the left of a picture, which is a little over half of it.
static void cover(Picture *picture)
{
    for (int y = 0; y < picture->height; y++)
        memset(picture_at(picture, 0, y), 10, 3 * (size_t)(picture->width * 11 / 20));
}

TEST(the_photo_that_is_too_dark_too_bright_blurred_or_covered_is_named)
{
    static const struct {
        double gain, blur_pixels;
        const char *words;
    } faults[] = {{0.014, 0.6, "too dark"},
                  {30, 0.6, "the picture is too bright"},
                  {0.9, 12, "the picture is blurred"},
                  {0.9, 0.6, "the cube seems to be covered"}};
    Random random = {.state = 7};
    const char *folder = scratch_folder();
    const SyntheticCube synthetic = scrambled_synthetic(4, BODY_BLACK, &random);
    char path[PATH_MAX];
    assert_ok(file_join_path(path, folder, "B.png", &error));
    take_all(folder, &synthetic, &PLAIN, &random);
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        PhotoConditions conditions = PLAIN;
        conditions.blur_pixels = faults[i].blur_pixels;
        for (int channel = 0; channel < 3; channel++)
            conditions.gain[channel] = faults[i].gain;
        Picture spoilt;
        assert_ok(synthetic_photograph(&synthetic, FACE_B, &conditions, &random, &spoilt, &error));
        if (i == COUNT_OF(faults) - 1)
            cover(&spoilt);
        assert_ok(picture_write_png(&spoilt, path, &error));
        assert_refused(disk_scan_read(folder, 0, &scan, &error), faults[i].words);
        assert_non_null(strstr(error.message, "B.png"));
        picture_release(&spoilt);
    }
}

RUN_TESTS(CASE(the_photo_that_is_too_dark_too_bright_blurred_or_covered_is_named),
          CASE(every_size_and_body_is_read_by_hand_among_clutter),
          CASE(tiny_and_steeply_tilted_faces_are_read), CASE(the_photo_at_fault_is_named),
          CASE(a_refused_scan_is_annotated_with_its_doubts))
