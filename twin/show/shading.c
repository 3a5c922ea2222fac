// Lit, anti-aliased 3D drawing.
//
// Each tile is shaded flat, by the Blinn-Phong model: a diffuse part and a highlight. Edges are
// smoothed by supersampling: the canvas is larger than the picture, and its pixels are averaged.
#include "twin/show/shading.h"

#include "twin/show/palette.h"

#include <math.h>

bool shading_create_canvas(Canvas *canvas, int side, double radius, bool from_behind, Error *error)
{
    const double distance = 4.5; // in radii
    const Vector3 towards = vector_normalise((Vector3){{0.9, 0.85, 1.35}});
    if (!canvas_create(canvas, side, side, error))
        return false;
    canvas->view = viewpoint_look_at_origin(
        vector_scale((from_behind ? -distance : distance) * radius, towards), (Vector3){{0, -1, 0}},
        side / 2.0 * sqrt(distance * distance - 1));
    canvas_clear(canvas, PALETTE_BACKGROUND);
    return true;
}

static FloatRgb apply_light(FloatRgb colour, double diffuse, double highlight)
{
    for (int i = 0; i < 3; i++)
        colour.at[i] = (float)fmin(255, colour.at[i] * diffuse + highlight);
    return colour;
}

// The lamp moves with the eye, and is above it and to its left.
void shading_draw_tile(Canvas *canvas, Tile tile)
{
    const Viewpoint *view = &canvas->view;
    const Vector3 normal = vector_normalise(vector_cross(tile.across, tile.along));
    const Vector3 lamp = vector_normalise(
        vector_add_scaled(vector_add_scaled(view->forward, 0.8, view->down), 0.35, view->right));
    const double facing = fmax(0, -vector_dot(normal, lamp));
    const double alignment =
        -vector_dot(normal, vector_normalise(vector_add_scaled(lamp, 1, view->forward)));
    const double diffuse = 0.78 + 0.32 * facing;
    const double highlight = 46 * pow(fmax(0, alignment), 10);
    const FloatRgb sticker =
        tile.sticker ? apply_light(*tile.sticker, diffuse, highlight) : tile.body;
    tile.body = apply_light(tile.body, diffuse, highlight);
    tile.sticker = tile.sticker ? &sticker : NULL;
    canvas_draw(canvas, &tile);
}

static Vector3 shortened(Vector3 half, double by)
{
    return vector_add_scaled(half, -by, vector_normalise(half));
}

// Draws the strip that takes the place of one of a box's twelve edges. `edge / 4` is the axis along
// which it runs, and the two low bits of `edge` choose the two sides that it joins.
static void draw_bevel(Canvas *canvas, const Box *box, int edge, double bevel, FloatRgb body)
{
    const int axis = edge / 4;
    const Vector3 one = vector_scale(edge & 1 ? 1 : -1, box->half[(axis + 1) % 3]);
    const Vector3 other = vector_scale(edge & 2 ? 1 : -1, box->half[(axis + 2) % 3]);
    const Vector3 slant = vector_add_scaled(vector_normalise(one), -1, vector_normalise(other));
    const bool is_mirrored = (edge & 1) != (edge >> 1 & 1);
    shading_draw_tile(canvas,
                      (Tile){.centre = vector_add_scaled(
                                 vector_add_scaled(box->centre, 1, shortened(one, bevel / 2)), 1,
                                 shortened(other, bevel / 2)),
                             .across = shortened(box->half[axis], bevel / 2),
                             .along = vector_scale((is_mirrored ? -bevel : bevel) / 2, slant),
                             .body = body});
}

void shading_draw_box(Canvas *canvas, const Box *box, double bevel, FloatRgb body,
                      const FloatRgb *const stickers[FACE_COUNT])
{
    for (Face side = FACE_U; side < FACE_COUNT; side++) {
        Tile tile = box_side(box, side, body);
        tile.across = shortened(tile.across, bevel);
        tile.along = shortened(tile.along, bevel);
        tile.sticker = stickers ? stickers[side] : NULL;
        shading_draw_tile(canvas, tile);
    }
    for (int edge = 0; edge < 4 * AXIS_COUNT; edge++)
        draw_bevel(canvas, box, edge, bevel, body);
}

void shading_flush(Canvas *canvas, Picture *picture, int left)
{
    const int samples = canvas->height / picture->height; // across and down, for one pixel
    for (int y = 0; y < canvas->height / samples; y++)
        for (int x = 0; x < canvas->width / samples; x++) {
            const FloatRgb *first = &canvas->pixels[(ptrdiff_t)samples * (y * canvas->width + x)];
            for (int channel = 0; channel < 3; channel++) {
                float sum = 0;
                for (int row = 0; row < samples; row++)
                    for (int column = 0; column < samples; column++)
                        sum += first[row * canvas->width + column].at[channel];
                picture_at(picture, left + x, y)[channel] =
                    (uint8_t)(sum / (float)(samples * samples));
            }
        }
    canvas_clear(canvas, PALETTE_BACKGROUND);
}
