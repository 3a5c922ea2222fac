// The plot of the colours. Above is every reading by its hue and saturation, and below is the
// closest pair on the line between them.
#include "calibration/colours/samples.h"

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

static void plot_wheel(Picture *picture, const Sample *sample)
{
    const float *rgb = sample->rgb;
    const double radius = 0.62 * WHEEL_HEIGHT / (rgb[0] + rgb[1] + rgb[2] + 30);
    dot(picture, WIDTH / 2.0 + radius * (rgb[0] - (rgb[1] + rgb[2]) / 2),
        WHEEL_HEIGHT / 2.0 - radius * sqrt(0.75) * (rgb[1] - rgb[2]),
        CUBE_STANDARD_RGB[sample->colour]);
}

static void plot_strip(Picture *picture, const Sample *sample, size_t index,
                       const VisionCalibration *vision_calibration, const ClosestColours *closest)
{
    const float(*colours)[3] = vision_calibration->cameras[sample->camera].colours[sample->sticker];
    const float *one = colours[closest->colours[0]];
    const float *other = colours[closest->colours[1]];
    double along = 0;
    for (int channel = 0; channel < 3; channel++)
        along += (sample->rgb[channel] - one[channel]) * (other[channel] - one[channel]);
    along /= fmax(1, pow(rgb_distance(one, other), 2));
    dot(picture, WIDTH * (0.25 + along / 2),
        WHEEL_HEIGHT + MARGIN + (double)(index * 37 % (STRIP_HEIGHT - MARGIN - 10)),
        CUBE_STANDARD_RGB[sample->colour]);
}

bool samples_plot(const Samples *samples, const VisionCalibration *vision_calibration,
                  const ClosestColours *closest, const char *path, Error *error)
{
    Picture picture;
    if (!picture_create(&picture, WIDTH, WHEEL_HEIGHT + STRIP_HEIGHT, error))
        return false;
    memset(picture.pixels, PAPER, picture.stride * (size_t)picture.height);
    for (size_t i = 0; i < samples->count; i++) {
        const Sample *sample = &samples->items[i];
        plot_wheel(&picture, sample);
        if (sample->colour == closest->colours[0] || sample->colour == closest->colours[1])
            plot_strip(&picture, sample, i, vision_calibration, closest);
    }
    char title[128] = "";
    text_append(title, sizeof title, "The closest: %s and %s, %.0f times the noise apart",
                samples_colour_name(closest->colours[0]), samples_colour_name(closest->colours[1]),
                closest->separation);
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
