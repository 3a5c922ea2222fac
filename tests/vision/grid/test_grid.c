// Tests grid finding and sampling on drawn faces.
#include "common/picture/opencv.h"
#include "tests/support/support.h"
#include "vision/grid/grid.h"
#include "vision/refusal/picture_fault.h"
#include "vision/robot/observations.h"

#include <math.h>

typedef struct {
    int cells;
    double pitch, angle, x, y, slant;
    double light;
    int body; // the plastic's grey
} Drawing;

// Draws a face among clutter, with a spot of glare on every sticker.
static Picture draw(const Drawing *drawing, Random *random)
{
    Picture picture;
    assert_ok(picture_create(&picture, 480, 360, &error));
    for (int i = 0; i < 480 * 360; i++) {
        const int x = i % 480;
        const int y = i / 480;
        const double scale = drawing->pitch * (1 + drawing->slant * (y - drawing->y));
        const double column =
            ((x - drawing->x) * cos(drawing->angle) + (y - drawing->y) * sin(drawing->angle)) /
                scale +
            drawing->cells / 2.0;
        const double row =
            ((y - drawing->y) * cos(drawing->angle) - (x - drawing->x) * sin(drawing->angle)) /
                scale +
            drawing->cells / 2.0;
        const bool on_cube = fmin(column, row) > -0.1 && fmax(column, row) < drawing->cells + 0.1;
        const double across = column - floor(column) - 0.5;
        const double down = row - floor(row) - 0.5;
        const bool on_sticker = on_cube && fmax(fabs(across), fabs(down)) < 0.4;
        for (int channel = 0; channel < 3; channel++) {
            double level = on_cube
                               ? drawing->body
                               : 100 + 60 * sin(x * x / 900.0 + channel) * sin(y / 17.0 + x / 50.0);
            if (on_sticker)
                level = hypot(across - 0.1, down) < 0.1
                            ? 255
                            : CUBE_STANDARD_RGB[1 + ((int)row * 2 + (int)column) % 5][channel];
            picture_at(&picture, x, y)[channel] =
                (uint8_t)fmin(255, fmax(0, level * drawing->light + random_below(random, 7) - 3));
        }
    }
    return picture;
}

TEST(a_face_is_found_at_any_size_tilt_and_light_and_glare_is_left_out)
{
    Random random = {.state = 1};
    for (int i = 0; i < 16; i++) {
        const Drawing drawing = {.cells = 4,
                                 .pitch = 24 + 2.0 * i,
                                 .angle = (i % 7 - 3) * 0.2,
                                 .x = 200 + 5.0 * i,
                                 .y = 180,
                                 .slant = (i % 3 - 1) * 0.0007,
                                 .light = 0.3 + 0.7 * (i % 4) / 3,
                                 .body = i % 5 ? 15 : 240};
        Picture picture = draw(&drawing, &random);
        Grid grid;
        assert_ok(grid_find(&picture, 4, 0, &grid, &error));
        for (int place = 0; place < 16; place++) {
            float rgb[3];
            grid_sample(&grid, &picture, place % 4, place / 4, rgb);
            const uint8_t *painted = CUBE_STANDARD_RGB[1 + (place / 4 * 2 + place % 4) % 5];
            for (int channel = 0; channel < 3; channel++)
                assert_true(fabs(rgb[channel] - painted[channel] * drawing.light) < 4);
        }
        picture_release(&picture);
    }
}

TEST(clutter_and_other_sizes_are_no_4x4_face)
{
    Random random = {.state = 2};
    static const int cells[] = {0, 3, 5, 8};
    Grid grid;
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        Picture picture = draw(&(Drawing){cells[i], 40, 0.1, 240, 180, 0, 1, 15}, &random);
        assert_refused(grid_find(&picture, 4, 0, &grid, &error), "no 4x4 grid");
        picture_release(&picture);
    }
    assert_refused(grid_find(&(Picture){1, 1, 3, (uint8_t[3]){0}}, 4, 0, &grid, &error),
                   "no 4x4 grid");
}

TEST(a_picture_is_blamed_only_for_its_own_fault)
{
    Random random = {.state = 3};
    Grid grid;
    Picture picture = draw(&(Drawing){3, 60, 0.1, 240, 180, 0, 0.3, 15}, &random);
    assert_null(picture_fault(&picture));
    assert_refused(grid_find(&picture, 4, 0, &grid, &error), "show one whole face");
    assert_ok(opencv_blur(&picture, 14, &error));
    assert_refused(grid_find(&picture, 4, 0, &grid, &error), "the picture is blurred");
    picture_release(&picture);
}

// It looks for no grid, so only the colours can fail.
TEST(a_calibrated_camera_in_the_dark_says_so)
{
    static VisionCalibration calibration;
    const VisionTuning tuning = vision_tuning_default();
    Rig rig = rig_named("quad");
    Picture picture = draw(&(Drawing){4, 50, 0, 240, 180, 0, 1, 15}, &(Random){.state = 4});
    Grid grid;
    assert_ok(grid_find(&picture, 4, 0, &grid, &error));
    calibration.cameras[0].view.size = 4;
    for (int i = 0; i < 16; i++)
        calibration.cameras[0].view.patches[16 * FACE_D + i] =
            patch_from_grid(&grid, i % 4, i / 4, picture.width, picture.height);
    for (int i = 0; i < 3 * picture.width * picture.height; i++)
        picture.pixels[i] /= 40;
    rig.cameras.at[0].is_located = true;
    Observations *observations = observations_new(&rig, &calibration, &error);
    for (int face = 0; face < FACE_COUNT; face++) {
        int stickers[STICKERS_MAX];
        for (int place = 0; place < STICKERS_MAX; place++) {
            rig.cameras.at[0].sees[place] = place / 16 == FACE_D;
            stickers[place] = place / 16 == FACE_D ? 16 * face + place % 16 : -1;
        }
        assert_ok(observations_add(observations, 0, &picture, stickers, &error));
    }
    assert_refused(observations_resolve(observations, &tuning, &(Scan){0}, &(double){0}, &error),
                   "[camera]: the picture is too dark. Switch on a light");
    observations_free(observations);
    picture_release(&picture);
}

RUN_TESTS(CASE(a_picture_is_blamed_only_for_its_own_fault),
          CASE(a_calibrated_camera_in_the_dark_says_so),
          CASE(a_face_is_found_at_any_size_tilt_and_light_and_glare_is_left_out),
          CASE(clutter_and_other_sizes_are_no_4x4_face))
