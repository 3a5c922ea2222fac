// The rasteriser.
//
// It casts a ray through each pixel of a tile's bounding box, and finds where that meets the tile's
// plane. A depth buffer keeps the nearest tile at each pixel, so tiles may come in any order.
#include "twin/render/canvas.h"

#include "common/base/memory.h"

#include <math.h>

static const double STICKER_HALF_WIDTH = 0.84; // as a share of the tile's
static const double STICKER_ROUNDING = 0.25; // the radius of its corners, in the same unit

Box box_rotate(Box box, Axis axis, double quarters)
{
    box.centre = vector_rotate(box.centre, axis, quarters);
    for (int i = 0; i < AXIS_COUNT; i++)
        box.half[i] = vector_rotate(box.half[i], axis, quarters);
    return box;
}

Tile box_side(const Box *box, Face side, FloatRgb body)
{
    const Axis axis = face_axis(side);
    const unsigned step = face_side(side) > 0 ? 1 : 2;
    return (Tile){.centre = vector_add_scaled(box->centre, face_side(side), box->half[axis]),
                  .across = box->half[(axis + step) % AXIS_COUNT],
                  .along = box->half[(axis + 2 * step) % AXIS_COUNT],
                  .body = body};
}

Viewpoint viewpoint_look_at_origin(Vector3 eye, Vector3 down, double focal_pixels)
{
    const Vector3 forward = vector_normalise(vector_scale(-1, eye));
    const Vector3 right = vector_normalise(vector_cross(down, forward));
    return (Viewpoint){.eye = eye,
                       .right = right,
                       .down = vector_cross(forward, right),
                       .forward = forward,
                       .focal_pixels = focal_pixels};
}

bool canvas_create(Canvas *canvas, int width, int height, Error *error)
{
    const size_t count = (size_t)width * (size_t)height;
    *canvas = (Canvas){.width = width, .height = height};
    canvas->pixels = memory_new(count, sizeof *canvas->pixels, error);
    canvas->inverse_depth = memory_new(count, sizeof *canvas->inverse_depth, error);
    return canvas->pixels && canvas->inverse_depth;
}

void canvas_release(Canvas *canvas)
{
    free(canvas->pixels);
    free(canvas->inverse_depth);
}

void canvas_clear(Canvas *canvas, FloatRgb background)
{
    for (int i = 0; i < canvas->width * canvas->height; i++) {
        canvas->pixels[i] = background;
        canvas->inverse_depth[i] = 0;
    }
}

// Returns a vector in homogeneous picture coordinates. The third is its depth, and the first two
// are pixels from the picture's middle, times that depth.
static Vector3 project(const Viewpoint *view, Vector3 vector)
{
    return (Vector3){{view->focal_pixels * vector_dot(vector, view->right),
                      view->focal_pixels * vector_dot(vector, view->down),
                      vector_dot(vector, view->forward)}};
}

// `across` and `along` go from -1 to 1 over the tile.
static bool is_on_sticker(double across, double along)
{
    const double x = fabs(across) - STICKER_HALF_WIDTH + STICKER_ROUNDING;
    const double y = fabs(along) - STICKER_HALF_WIDTH + STICKER_ROUNDING;
    return (x > 0 ? x * x : 0) + (y > 0 ? y * y : 0) < STICKER_ROUNDING * STICKER_ROUNDING;
}

// Finds the pixels that a projected tile can cover, from `low` to just before `high`. `direction`
// is 0 for columns and 1 for rows, and the canvas has `pixels` of those.
static void find_pixel_range(Vector3 centre, Vector3 across, Vector3 along, int direction,
                             int pixels, int *low, int *high)
{
    double least = INFINITY;
    double most = -INFINITY;
    for (int i = 0; i < 4; i++) {
        const Vector3 corner = vector_add_scaled(vector_add_scaled(centre, i & 1 ? 1 : -1, across),
                                                 i & 2 ? 1 : -1, along);
        const double place = corner.at[direction] / fmax(corner.at[2], 1e-3) + pixels / 2.0;
        least = fmin(least, place);
        most = fmax(most, place);
    }
    *low = (int)fmin(pixels, fmax(0, floor(least)));
    *high = (int)fmin(pixels, fmax(0, ceil(most)));
}

void canvas_draw(Canvas *canvas, const Tile *tile)
{
    const Vector3 centre =
        project(&canvas->view, vector_add_scaled(tile->centre, -1, canvas->view.eye));
    const Vector3 across = project(&canvas->view, tile->across);
    const Vector3 along = project(&canvas->view, tile->along);
    // By Cramer's rule, these are the rows of the inverse of the matrix (across along centre),
    // times its determinant. They take a ray to the place (u, v) at which it meets the tile.
    const Vector3 to_across = vector_cross(along, centre);
    const Vector3 to_along = vector_cross(centre, across);
    const Vector3 normal = vector_cross(across, along);
    const double determinant = vector_dot(normal, centre);
    if (determinant > -1e-9)
        return; // it faces away
    int left = 0;
    int right = 0;
    int top = 0;
    int bottom = 0;
    find_pixel_range(centre, across, along, 0, canvas->width, &left, &right);
    find_pixel_range(centre, across, along, 1, canvas->height, &top, &bottom);
    for (int y = top; y < bottom; y++)
        for (int x = left; x < right; x++) {
            const Vector3 ray = {
                {x + 0.5 - canvas->width / 2.0, y + 0.5 - canvas->height / 2.0, 1}};
            const double scale = vector_dot(normal, ray);
            const float inverse_depth = (float)(scale / determinant);
            const int pixel = y * canvas->width + x;
            if (inverse_depth <= canvas->inverse_depth[pixel])
                continue;
            const double u = vector_dot(to_across, ray) / scale;
            const double v = vector_dot(to_along, ray) / scale;
            if (fabs(u) > 1 || fabs(v) > 1 || (tile->is_round && u * u + v * v > 1))
                continue;
            canvas->inverse_depth[pixel] = inverse_depth;
            canvas->pixels[pixel] =
                tile->sticker && is_on_sticker(u, v) ? *tile->sticker : tile->body;
        }
}
