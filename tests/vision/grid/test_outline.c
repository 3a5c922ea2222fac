// Tests the finding of faces whose stickers merge, and the refusal of views of several faces.
#include "common/puzzle/pieces.h"
#include "tests/support/support.h"
#include "tests/vision/synthetic/angles.h"
#include "vision/grid/grid.h"

static const PhotoConditions CLEAR = {.side = 160,
                                      .face_width = 0.6,
                                      .roll = 0.2,
                                      .tilt = 0.2,
                                      .gain = {0.9, 0.9, 0.9},
                                      .blur_pixels = 0.6,
                                      .noise_levels = 1.5};

static Grids grids;

// Returns a photo of face U, and sets `grids` from it.
static Picture photograph(const SyntheticCube *synthetic, const PhotoConditions *conditions,
                          Random *random)
{
    Picture picture;
    assert_ok(synthetic_photograph(synthetic, FACE_U, conditions, random, &picture, &error));
    assert_ok(grid_find_any(&picture, &grids, &error));
    return picture;
}

static void assert_is_read(const SyntheticCube *synthetic, const PhotoConditions *conditions,
                           Random *random)
{
    const int size = synthetic->cube.size;
    Picture picture = photograph(synthetic, conditions, random);
    for (int other = SIZE_SMALLEST; other <= SIZE_LARGEST; other++)
        assert_true(other == size ? grids_fit(&grids, size)
                                  : grids.merit[other] <= grids.merit[size]);
    for (int place = 0; place < size * size; place++) {
        float rgb[3];
        grid_sample_past_fingers(&grids.grid[size], &picture, size, place, rgb);
        const double *painted = synthetic->rgb[synthetic->cube.colour[place]];
        for (int channel = 0; channel < 3; channel++)
            assert_true(fabs(rgb[channel] - 0.9 * painted[channel]) < 25);
    }
    picture_release(&picture);
}

static SyntheticCube solved_synthetic(int size, Body body, double seam_fading, Random *random)
{
    SyntheticCube synthetic = synthetic_cube(size, body, random);
    synthetic.cube = cube_solved(size);
    synthetic.seam_fading = seam_fading;
    synthetic.logo_sticker = -1;
    return synthetic;
}

TEST(a_plain_face_gives_its_size_by_faint_seams)
{
    Random random = {.state = 1};
    for (int size = SIZE_SMALLEST; size <= SIZE_LARGEST; size++) {
        SyntheticCube synthetic =
            solved_synthetic(size, size == 3 ? BODY_WHITE : BODY_STICKERLESS, 0.8, &random);
        for (int channel = 0; channel < 3; channel++)
            synthetic.rgb[FACE_U][channel] = 225; // as the white plastic is
        assert_is_read(&synthetic, &CLEAR, &random);
        assert_true(grids.merit[size] > 0);
    }
}

TEST(without_seams_the_colours_give_the_size_and_a_plain_face_fits_any)
{
    Random random = {.state = 2};
    for (int size = SIZE_SMALLEST; size <= SIZE_LARGEST; size++) {
        SyntheticCube synthetic = solved_synthetic(size, BODY_STICKERLESS, 1, &random);
        memset(synthetic.cube.colour, FACE_R, (size_t)size);
        assert_is_read(&synthetic, &CLEAR, &random);
        assert_true(grids.merit[size] > 0);
    }
    const SyntheticCube plain = solved_synthetic(3, BODY_STICKERLESS, 1, &random);
    assert_is_read(&plain, &CLEAR, &random);
    for (int size = SIZE_SMALLEST; size <= SIZE_LARGEST; size++)
        assert_true(grids.is_plain_square[size] && grids.merit[size] <= 0);
}

TEST(a_sticker_is_read_beside_the_finger_that_covers_its_middle)
{
    Random random = {.state = 3};
    PhotoConditions held = CLEAR;
    held.finger_reach = 0.62;
    for (Body body = BODY_BLACK; body < BODY_COUNT; body++) {
        SyntheticCube synthetic = solved_synthetic(3, body, 0.6, &random);
        synthetic.cube = pieces_random_cube(3, &random);
        assert_is_read(&synthetic, &held, &random);
    }
}

TEST(a_view_of_an_edge_or_a_corner_is_no_face_of_any_size)
{
    Random random = {.state = 4};
    for (int i = 0; i < 10; i++) {
        const int size = SIZE_SMALLEST + i % 3;
        SyntheticCube synthetic =
            solved_synthetic(size, i < 9 ? (Body)(i / 3) : BODY_STICKERLESS, 0.8, &random);
        if (i < 9)
            synthetic.cube = pieces_random_cube(size, &random);
        PhotoConditions aside = CLEAR;
        aside.face_width = 0.5;
        aside.tilt = i % 2 ? M_PI / 4 : atan(M_SQRT2);
        aside.tilt_towards = i % 2 ? 0 : M_PI / 4;
        Picture picture = photograph(&synthetic, &aside, &random);
        assert_true(grids.shows_several);
        for (int other = SIZE_SMALLEST; other <= SIZE_LARGEST; other++)
            assert_false(grids_fit(&grids, other));
        picture_release(&picture);
    }
}

static void assert_sighted(Angle angle, const uint64_t *seeds, size_t count, Sighting expected)
{
    for (size_t i = 0; i < count; i++) {
        AnglePhoto photo;
        assert_ok(angle_photograph(angle, seeds[i], &photo, &error));
        assert_ok(grid_find_any(&photo.picture, &grids, &error));
        assert_int_equal(angle_judge(&photo, &grids), expected);
        picture_release(&photo.picture);
    }
}

TEST(what_looks_like_one_face_in_a_view_of_several_is_refused)
{
    static const uint64_t seeds[] = {
        10, // one face is nearer than the other two
        243, // three plain faces without seams
        672, // two plain faces, as the halves of a 2x2 face
        2005, // a block of one colour, as a plain face
        100781, // two plain faces without seams, and a sliver of a third
        3228, // two stickers on each side of an edge
    };
    assert_sighted(ANGLE_ASIDE, seeds, COUNT_OF(seeds), SIGHTING_SEVERAL);
}

TEST(a_face_is_not_made_larger_or_smaller_by_what_adjoins_it)
{
    static const uint64_t seeds[] = {
        28, // a neighbour's row and some clutter complete a larger lattice
        258, // only four stickers of a 3x3 face are blobs
    };
    assert_sighted(ANGLE_FRONT, seeds, COUNT_OF(seeds), SIGHTING_RIGHT);
}

// Makes the colours pale in a slanting band, as the reflection of a window does.
static void add_reflection(Picture *picture)
{
    for (int y = 50; y < 110; y++)
        for (int x = 60 + y / 2; x < 90 + y / 2; x++)
            for (uint8_t *level = picture_at(picture, x, y); level < picture_at(picture, x + 1, y);
                 level++)
                *level = (uint8_t)(*level + (255 - *level) / 3);
}

TEST(a_robot_finds_a_glossy_plain_face_between_its_fingers)
{
    Random random = {.state = 5};
    PhotoConditions held = CLEAR;
    held.finger_reach = 1;
    for (int size = 3; size <= SIZE_LARGEST; size++) {
        AnglePhoto photo = {.synthetic = solved_synthetic(size, BODY_STICKERLESS, 0.9, &random)};
        photo.truth = synthetic_grid(&photo.synthetic, FACE_F, &held, random);
        assert_ok(
            synthetic_photograph(&photo.synthetic, FACE_F, &held, &random, &photo.picture, &error));
        add_reflection(&photo.picture);
        const unsigned hidden = 1U << size | 1U << (2 * size - 1);
        Grids found = {0};
        found.merit[size] = 1;
        assert_ok(grid_find(&photo.picture, size, hidden, &found.grid[size], &error));
        assert_int_equal(angle_judge(&photo, &found), SIGHTING_RIGHT);
        picture_release(&photo.picture);
    }
}

RUN_TESTS(CASE(what_looks_like_one_face_in_a_view_of_several_is_refused),
          CASE(a_face_is_not_made_larger_or_smaller_by_what_adjoins_it),
          CASE(a_robot_finds_a_glossy_plain_face_between_its_fingers),
          CASE(a_plain_face_gives_its_size_by_faint_seams),
          CASE(without_seams_the_colours_give_the_size_and_a_plain_face_fits_any),
          CASE(a_sticker_is_read_beside_the_finger_that_covers_its_middle),
          CASE(a_view_of_an_edge_or_a_corner_is_no_face_of_any_size))
