// The plot of the colours. Above is every reading by its hue and saturation, and below is the
// closest pair on the line between them.
#include "calibration/colours/plot.h"

#include "calibration/colours/separation.h"
#include "common/base/io/text.h"
#include "common/picture/opencv.h"
#include "common/picture/picture_file.h"

#include <math.h>
#include <string.h>

enum {
    WIDTH = 720,
    WHEEL_HEIGHT = 560,
    STRIP_HEIGHT = 160,
    MARGIN = 40,
    TEXT_HEIGHT = 14,
    PAPER = 48
};

static const uint8_t INK[] = {235, 235, 235};

static void dot(Picture *picture, double x, double y, const uint8_t rgb[3])
{
    for (int i = 0; i < 9; i++) {
        const long column = lround(x) + i % 3 - 1;
        const long row = lround(y) + i / 3 - 1;
        if (column >= 0 && column < picture->width && row >= 0 && row < picture->height)
            memcpy(picture_at(picture, (int)column, (int)row), rgb, 3);
    }
}

static void plot_wheel(Picture *picture, const uint8_t rgb[3], int colour)
{
    const double radius = 0.62 * WHEEL_HEIGHT / (rgb[0] + rgb[1] + rgb[2] + 30);
    dot(picture, WIDTH / 2.0 + radius * (rgb[0] - (rgb[1] + rgb[2]) / 2.0),
        WHEEL_HEIGHT / 2.0 - radius * sqrt(0.75) * (rgb[1] - rgb[2]), CUBE_STANDARD_RGB[colour]);
}

// Returns how far a reading lies along the line from the one of two colours, at 0, to the other.
static double share_between(const View *view, int place, const int colours[2], const uint8_t rgb[3])
{
    float one[3];
    float other[3];
    view_colour(view, place, colours[0], one);
    view_colour(view, place, colours[1], other);
    double along = 0;
    double squares = 0;
    for (int channel = 0; channel < 3; channel++) {
        const double span = other[channel] - one[channel];
        along += (rgb[channel] - (double)one[channel]) * span;
        squares += span * span;
    }
    return along / fmax(1, squares);
}

static void plot_camera(Picture *picture, const CalibratedCamera *camera,
                        const ClosestColours *closest)
{
    const int places = sticker_count(camera->view.size);
    for (int i = 0; i < camera->taught * places; i++) {
        const int place = i % places;
        const int colour = camera->examples[i / places].colours[place];
        const uint8_t *rgb = camera->examples[i / places].sample.rgb[place];
        if (colour == VIEW_HIDDEN || !view_sees(&camera->view, place))
            continue;
        plot_wheel(picture, rgb, colour);
        if (colour == closest->colours[0] || colour == closest->colours[1])
            dot(picture,
                WIDTH * (0.25 + share_between(&camera->view, place, closest->colours, rgb) / 2),
                WHEEL_HEIGHT + MARGIN + i * 37 % (STRIP_HEIGHT - MARGIN - 10),
                CUBE_STANDARD_RGB[colour]);
    }
}

bool plot_colours(const CalibratedRig *calibrated, const char *path, Error *error)
{
    const ClosestColours closest = separation_closest(calibrated);
    Picture picture;
    if (!picture_create(&picture, WIDTH, WHEEL_HEIGHT + STRIP_HEIGHT, error))
        return false;
    memset(picture.pixels, PAPER, picture.stride * (size_t)picture.height);
    for (int i = 0; i < calibrated->rig.cameras.count; i++)
        plot_camera(&picture, &calibrated->vision_calibration.cameras[i], &closest);
    char title[128] = "";
    text_append(title, sizeof title, "The closest: %s and %s, %.0f times the noise apart",
                separation_colour_name(closest.colours[0]),
                separation_colour_name(closest.colours[1]), closest.separation);
    const double divide[][2] = {{WIDTH / 2.0, WHEEL_HEIGHT + MARGIN},
                                {WIDTH / 2.0, WHEEL_HEIGHT + STRIP_HEIGHT - 10}};
    const bool ok = opencv_draw_text(&picture, "Every reading, by hue and saturation", WIDTH / 2.0,
                                     MARGIN / 2.0, TEXT_HEIGHT, INK, error) &&
                    opencv_draw_text(&picture, title, WIDTH / 2.0, WHEEL_HEIGHT + MARGIN / 2.0,
                                     TEXT_HEIGHT, INK, error) &&
                    opencv_draw_polygon(&picture, divide, 2, INK, 1, error) &&
                    picture_write_png(&picture, path, error);
    picture_release(&picture);
    return ok;
}
