// For each pixel near a tile, finds where its ray meets the tile's plane.
#include "twin/render/canvas.h"

#include "common/base/memory.h"

#include <math.h>

static const double STICKER_HALF_WIDTH = 0.84; // of the tile's
static const double STICKER_ROUNDING = 0.25;

Vector vector_from_point(Point point)
{
    return (Vector){{point.at[0], point.at[1], point.at[2]}};
}

Vector vector_add_scaled(Vector one, double scale, Vector other)
{
    for (int i = 0; i < 3; i++)
        one.at[i] += scale * other.at[i];
    return one;
}

Vector vector_scale(double scale, Vector vector)
{
    return vector_add_scaled((Vector){0}, scale, vector);
}

double vector_dot(Vector one, Vector other)
{
    return one.at[0] * other.at[0] + one.at[1] * other.at[1] + one.at[2] * other.at[2];
}

Vector vector_cross(Vector one, Vector other)
{
    Vector result;
    for (int i = 0; i < 3; i++)
        result.at[i] = one.at[(i + 1) % 3] * other.at[(i + 2) % 3] -
                       one.at[(i + 2) % 3] * other.at[(i + 1) % 3];
    return result;
}

Vector vector_normalise(Vector vector)
{
    return vector_scale(1 / sqrt(vector_dot(vector, vector)), vector);
}

Vector vector_rotate(Vector vector, Axis axis, double quarters)
{
    double *a = &vector.at[(axis + 1) % AXIS_COUNT];
    double *b = &vector.at[(axis + 2) % AXIS_COUNT];
    const double cosine = cos(quarters * M_PI_2);
    const double sine = sin(quarters * M_PI_2);
    const double turned_a = cosine * *a - sine * *b;
    *b = sine * *a + cosine * *b;
    *a = turned_a;
    return vector;
}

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

Viewpoint viewpoint_look_at_origin(Vector eye, Vector down, double focal_pixels)
{
    const Vector forward = vector_normalise(vector_scale(-1, eye));
    const Vector right = vector_normalise(vector_cross(down, forward));
    return (Viewpoint){eye, right, vector_cross(forward, right), forward, focal_pixels};
}

bool canvas_create(Canvas *canvas, int width, int height, Error *error)
{
    const size_t pixels = (size_t)width * (size_t)height;
    *canvas = (Canvas){.width = width, .height = height};
    canvas->paint = memory_new(pixels, sizeof *canvas->paint, error);
    canvas->nearness = memory_new(pixels, sizeof *canvas->nearness, error);
    return canvas->paint && canvas->nearness;
}

void canvas_release(Canvas *canvas)
{
    free(canvas->paint);
    free(canvas->nearness);
}

void canvas_clear(Canvas *canvas, FloatRgb background)
{
    for (int i = 0; i < canvas->width * canvas->height; i++) {
        canvas->paint[i] = background;
        canvas->nearness[i] = 0;
    }
}

// Into pixels from the middle, times depth; and depth.
static Vector project(const Viewpoint *view, Vector vector)
{
    return (Vector){{view->focal_pixels * vector_dot(vector, view->right),
                     view->focal_pixels * vector_dot(vector, view->down),
                     vector_dot(vector, view->forward)}};
}

static bool is_on_sticker(double across, double along)
{
    const double x = fabs(across) - STICKER_HALF_WIDTH + STICKER_ROUNDING;
    const double y = fabs(along) - STICKER_HALF_WIDTH + STICKER_ROUNDING;
    return (x > 0 ? x * x : 0) + (y > 0 ? y * y : 0) < STICKER_ROUNDING * STICKER_ROUNDING;
}

// The pixels that a tile can cover, from `low` up to `high`, in one direction.
static void find_span(Vector centre, Vector across, Vector along, int direction, int pixels,
                      int *low, int *high)
{
    double least = INFINITY;
    double most = -INFINITY;
    for (int i = 0; i < 4; i++) {
        const Vector corner =
            vector_add_scaled(vector_add_scaled(centre, i & 1 ? 1 : -1, across), i & 2 ? 1 : -1, along);
        const double place = corner.at[direction] / fmax(corner.at[2], 1e-3) + pixels / 2.0;
        least = fmin(least, place);
        most = fmax(most, place);
    }
    *low = (int)fmin(pixels, fmax(0, floor(least)));
    *high = (int)fmin(pixels, fmax(0, ceil(most)));
}

void canvas_draw(Canvas *canvas, const Tile *tile)
{
    const Vector centre = project(&canvas->view, vector_add_scaled(tile->centre, -1, canvas->view.eye));
    const Vector across = project(&canvas->view, tile->across);
    const Vector along = project(&canvas->view, tile->along);
    // The rows of the inverse of (across along centre), but for its determinant.
    const Vector to_across = vector_cross(along, centre);
    const Vector to_along = vector_cross(centre, across);
    const Vector normal = vector_cross(across, along);
    const double determinant = vector_dot(normal, centre);
    if (determinant > -1e-9)
        return; // it faces away
    int left = 0;
    int right = 0;
    int top = 0;
    int bottom = 0;
    find_span(centre, across, along, 0, canvas->width, &left, &right);
    find_span(centre, across, along, 1, canvas->height, &top, &bottom);
    for (int y = top; y < bottom; y++)
        for (int x = left; x < right; x++) {
            const Vector ray = {{x + 0.5 - canvas->width / 2.0, y + 0.5 - canvas->height / 2.0, 1}};
            const double scale = vector_dot(normal, ray);
            const float nearness = (float)(scale / determinant);
            const int pixel = y * canvas->width + x;
            if (nearness <= canvas->nearness[pixel])
                continue;
            const double u = vector_dot(to_across, ray) / scale;
            const double v = vector_dot(to_along, ray) / scale;
            if (fabs(u) > 1 || fabs(v) > 1 || (tile->is_round && u * u + v * v > 1))
                continue;
            canvas->nearness[pixel] = nearness;
            canvas->paint[pixel] =
                tile->sticker && is_on_sticker(u, v) ? *tile->sticker : tile->body;
        }
}
