// Tests grid finding and sampling on drawn faces.
#include "tests/support/support.h"
#include "vision/grid/grid.h"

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

RUN_TESTS(CASE(a_face_is_found_at_any_size_tilt_and_light_and_glare_is_left_out),
          CASE(clutter_and_other_sizes_are_no_4x4_face))
