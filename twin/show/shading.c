// Shades each tile by how it faces the light, and draws it larger than it is shown.
#include "twin/show/shading.h"

#include "common/picture/opencv.h"

#include <math.h>

const FloatRgb STAGE_BACKGROUND = {{36, 44, 60}};
const FloatRgb STAGE_TURNING = {{252, 164, 60}};
const FloatRgb STAGE_SLIDING = {{84, 180, 252}};

bool stage_open(Canvas *stage, int side, double radius, bool from_behind, Error *error)
{
    const double distance = 4.5; // in radii
    const Vector3 towards = vector_normalise((Vector3){{0.9, 0.85, 1.35}});
    if (!canvas_create(stage, side, side, error))
        return false;
    stage->view =
        viewpoint_look_at_origin(vector_scale((from_behind ? -distance : distance) * radius, towards),
                       (Vector3){{0, -1, 0}}, side / 2.0 * sqrt(distance * distance - 1));
    canvas_clear(stage, STAGE_BACKGROUND);
    return true;
}

static FloatRgb lit(FloatRgb paint, double light, double gleam)
{
    for (int i = 0; i < 3; i++)
        paint.at[i] = (float)fmin(255, paint.at[i] * light + gleam);
    return paint;
}

// The lamp goes with the eye, above it and to its left.
void stage_draw_tile(Canvas *stage, Tile tile)
{
    const Viewpoint *view = &stage->view;
    const Vector3 normal = vector_normalise(vector_cross(tile.across, tile.along));
    const Vector3 lamp =
        vector_normalise(vector_add_scaled(vector_add_scaled(view->forward, 0.8, view->down), 0.35, view->right));
    const double facing = fmax(0, -vector_dot(normal, lamp));
    const double mirrored = -vector_dot(normal, vector_normalise(vector_add_scaled(lamp, 1, view->forward)));
    const double light = 0.78 + 0.32 * facing;
    const double gleam = 46 * pow(fmax(0, mirrored), 10);
    const FloatRgb sticker = tile.sticker ? lit(*tile.sticker, light, gleam) : tile.body;
    tile.body = lit(tile.body, light, gleam);
    tile.sticker = tile.sticker ? &sticker : NULL;
    canvas_draw(stage, &tile);
}

static Vector3 shortened(Vector3 half, double by)
{
    return vector_add_scaled(half, -by, vector_normalise(half));
}

// The strip between two sides, along the third axis.
static void draw_bevel(Canvas *stage, const Box *box, int edge, double bevel, FloatRgb body)
{
    const int axis = edge / 4;
    const Vector3 one = vector_scale(edge & 1 ? 1 : -1, box->half[(axis + 1) % 3]);
    const Vector3 other = vector_scale(edge & 2 ? 1 : -1, box->half[(axis + 2) % 3]);
    const Vector3 slant = vector_add_scaled(vector_normalise(one), -1, vector_normalise(other));
    const bool is_mirrored = (edge & 1) != (edge >> 1 & 1);
    stage_draw_tile(
        stage, (Tile){.centre = vector_add_scaled(vector_add_scaled(box->centre, 1, shortened(one, bevel / 2)),
                                            1, shortened(other, bevel / 2)),
                      .across = shortened(box->half[axis], bevel / 2),
                      .along = vector_scale((is_mirrored ? -bevel : bevel) / 2, slant),
                      .body = body});
}

void stage_draw_box(Canvas *stage, const Box *box, double bevel, FloatRgb body,
                    const FloatRgb *const stickers[FACE_COUNT])
{
    for (Face side = FACE_U; side < FACE_COUNT; side++) {
        Tile tile = box_side(box, side, body);
        tile.across = shortened(tile.across, bevel);
        tile.along = shortened(tile.along, bevel);
        tile.sticker = stickers ? stickers[side] : NULL;
        stage_draw_tile(stage, tile);
    }
    for (int edge = 0; edge < 4 * AXIS_COUNT; edge++)
        draw_bevel(stage, box, edge, bevel, body);
}

void stage_develop(Canvas *stage, Picture *picture, int left)
{
    const int samples = stage->height / picture->height; // each way, for one pixel
    for (int y = 0; y < stage->height / samples; y++)
        for (int x = 0; x < stage->width / samples; x++) {
            const FloatRgb *first = &stage->paint[(ptrdiff_t)samples * (y * stage->width + x)];
            for (int channel = 0; channel < 3; channel++) {
                float sum = 0;
                for (int row = 0; row < samples; row++)
                    for (int column = 0; column < samples; column++)
                        sum += first[row * stage->width + column].at[channel];
                picture_at(picture, left + x, y)[channel] =
                    (uint8_t)(sum / (float)(samples * samples));
            }
        }
    canvas_clear(stage, STAGE_BACKGROUND);
}

void stage_fill(Picture *picture, int left, int top, int right, int bottom, FloatRgb paint)
{
    for (int y = top > 0 ? top : 0; y < bottom && y < picture->height; y++)
        for (int x = left > 0 ? left : 0; x < right && x < picture->width; x++)
            for (int channel = 0; channel < 3; channel++)
                picture_at(picture, x, y)[channel] = (uint8_t)paint.at[channel];
}

bool stage_write(Picture *picture, const char *text, double x, double y, double height,
                 Error *error)
{
    static const uint8_t ink[3] = {226, 232, 240};
    return opencv_draw_label(picture, text, x, y, height, ink, error);
}
