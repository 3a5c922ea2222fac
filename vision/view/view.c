// Samples pictures through a view, and tells what the view has learnt.
#include "vision/view/view.h"

#include "vision/view/colours/fit.h"

#include <string.h>

ViewSample view_sample(const View *view, const Picture *picture)
{
    ViewSample sample = {0};
    for (int place = 0; place < sticker_count(view->size); place++)
        if (view_sees(view, place))
            patch_sample(&view->patches[place], picture, sample.rgb[place]);
    return sample;
}

ViewExample view_example(const View *view, const Picture *picture, const Cube *cube)
{
    ViewExample example = {.sample = view_sample(view, picture)};
    memcpy(example.colours, cube->colour, sizeof example.colours);
    return example;
}

bool view_fit(View *view, const ViewExample *examples, int count, Error *error)
{
    bool sees[STICKERS_MAX];
    for (int place = 0; place < STICKERS_MAX; place++)
        sees[place] = view_sees(view, place);
    return appearance_fit(&view->appearance, view->size, sees, examples, count, error);
}

bool view_has_colours(const View *view)
{
    return view->appearance.has_colours;
}

void view_light(const View *view, const ViewExample *example, Light *light)
{
    uint8_t colours[STICKERS_MAX];
    for (int place = 0; place < STICKERS_MAX; place++)
        colours[place] = view_sees(view, place) ? example->colours[place] : VIEW_HIDDEN;
    light_start(light, &view->appearance, &example->sample, colours);
    for (int round = 0; round < LIGHT_ROUNDS; round++)
        light_update(light, colours);
}

void view_colour(const View *view, int place, int colour, float rgb[3])
{
    const Triple level = view->appearance.shades[place][colour].level;
    for (int channel = 0; channel < 3; channel++)
        rgb[channel] = (float)fmax(0, fmin(255, level.at[channel]));
}

double view_noise(const View *view, int place, int colour)
{
    const Shade *shade = &view->appearance.shades[place][colour];
    double variance = 0;
    for (int i = 0; i < 3; i++)
        variance += shade->scatter.at[i][i] * exp(2 * shade->tone.at[i]) / 3;
    return sqrt(variance);
}

double view_separation(const View *view, int place, int one, int other)
{
    const Shade *shades = view->appearance.shades[place];
    Matrix3 scatter = {0};
    Matrix3 precision;
    matrix_add(&scatter, 0.5, &shades[one].scatter);
    matrix_add(&scatter, 0.5, &shades[other].scatter);
    matrix_invert(&scatter, &precision);
    return sqrt(
        matrix_squared_length(&precision, triple_plus(shades[one].tone, -1, shades[other].tone)));
}
