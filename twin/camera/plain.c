// Draws plain pictures, with the rasteriser.
#include "twin/camera/plain.h"

#include "common/base/memory.h"

static const FloatRgb BACKGROUND = {{70, 66, 62}};

static void draw_scene(Canvas *canvas, const SceneSolids *scene, const SceneColours *colours)
{
    canvas_clear(canvas, BACKGROUND);
    for (int i = 0; i < scene->count; i++)
        for (Face side = FACE_U; side < FACE_COUNT; side++) {
            const SceneSolid *item = &scene->items[i];
            const bool is_arm = i < scene->arm_count;
            Tile tile = box_side(&item->solid.box, side, is_arm ? colours->finger : colours->body);
            if (!is_arm && item->paint[side] != UNPAINTED)
                tile.sticker = &colours->stickers[scene->cube.colour[item->paint[side]]];
            if (is_arm || tile.sticker || !scene->is_square) // inner sides show only in a turn
                canvas_draw(canvas, &tile);
        }
}

// Leaves the mean of the instants on the canvas.
static bool draw_mean(Canvas *canvas, const SceneSolids *instants, int count,
                      const SceneColours *colours, Error *error)
{
    const size_t pixel_count = (size_t)canvas->width * (size_t)canvas->height;
    FloatRgb *mean = memory_new(pixel_count, sizeof *mean, error);
    if (!mean)
        return false;
    for (int i = 0; i < count; i++) {
        draw_scene(canvas, &instants[i], colours);
        for (size_t pixel = 0; pixel < pixel_count; pixel++)
            for (int channel = 0; channel < 3; channel++)
                mean[pixel].at[channel] += canvas->pixels[pixel].at[channel] / (float)count;
    }
    free(canvas->pixels);
    canvas->pixels = mean;
    return true;
}

static void apply_light(const PlainShot *shot, const Canvas *canvas, Picture *picture)
{
    const size_t pixel_count = (size_t)canvas->width * (size_t)canvas->height;
    const FloatRgb gains = shot->gains;
    const FloatRgb *light = shot->light;
    const FloatRgb *pixels = canvas->pixels;
    uint8_t *bytes = picture->pixels;
    for (size_t pixel = 0; pixel < pixel_count; pixel++)
        for (size_t channel = 0; channel < 3; channel++) {
            const float level =
                gains.at[channel] * pixels[pixel].at[channel] * light[pixel].at[channel];
            bytes[3 * pixel + channel] = (uint8_t)(level < 255 ? level : 255);
        }
}

// The canvas takes five times the picture's memory, so it lasts only this long.
bool plain_draw(const PlainShot *shot, const SceneSolids *instants, int count, Picture *picture,
                Error *error)
{
    Canvas canvas;
    bool ok = canvas_create(&canvas, picture->width, picture->height, error);
    canvas.view = *shot->view;
    if (ok && count == 1)
        draw_scene(&canvas, instants, shot->colours);
    else if (ok)
        ok = draw_mean(&canvas, instants, count, shot->colours, error);
    if (ok)
        apply_light(shot, &canvas, picture);
    canvas_release(&canvas);
    return ok;
}
