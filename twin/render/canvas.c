// For each pixel near a tile, finds where its ray meets the tile's plane.
#include "twin/render/canvas.h"

#include "common/base/memory.h"

#include <math.h>

static const double STICKER_HALF_WIDTH = 0.84; // of the tile's
static const double STICKER_ROUNDING = 0.25;

Vector3 vector_from_point(Point point)
{
    return (Vector3){{point.at[0], point.at[1], point.at[2]}};
}

Vector3 vector_add_scaled(Vector3 one, double scale, Vector3 other)
{
    for (int i = 0; i < 3; i++)
        one.at[i] += scale * other.at[i];
    return one;
}

Vector3 vector_scale(double scale, Vector3 vector)
{
    return vector_add_scaled((Vector3){0}, scale, vector);
}

double vector_dot(Vector3 one, Vector3 other)
{
    return one.at[0] * other.at[0] + one.at[1] * other.at[1] + one.at[2] * other.at[2];
}

Vector3 vector_cross(Vector3 one, Vector3 other)
{
    Vector3 result;
    for (int i = 0; i < 3; i++)
        result.at[i] = one.at[(i + 1) % 3] * other.at[(i + 2) % 3] -
                       one.at[(i + 2) % 3] * other.at[(i + 1) % 3];
    return result;
}

Vector3 vector_normalise(Vector3 vector)
{
    return vector_scale(1 / sqrt(vector_dot(vector, vector)), vector);
}

Vector3 vector_rotate(Vector3 vector, Axis axis, double quarters)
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

Viewpoint viewpoint_look_at_origin(Vector3 eye, Vector3 down, double focal_pixels)
{
    const Vector3 forward = vector_normalise(vector_scale(-1, eye));
    const Vector3 right = vector_normalise(vector_cross(down, forward));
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
static Vector3 project(const Viewpoint *view, Vector3 vector)
{
    return (Vector3){{view->focal_pixels * vector_dot(vector, view->right),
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
static void find_span(Vector3 centre, Vector3 across, Vector3 along, int direction, int pixels,
                      int *low, int *high)
{
    double least = INFINITY;
    double most = -INFINITY;
    for (int i = 0; i < 4; i++) {
        const Vector3 corner =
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
    const Vector3 centre = project(&canvas->view, vector_add_scaled(tile->centre, -1, canvas->view.eye));
    const Vector3 across = project(&canvas->view, tile->across);
    const Vector3 along = project(&canvas->view, tile->along);
    // The rows of the inverse of (across along centre), but for its determinant.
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
    find_span(centre, across, along, 0, canvas->width, &left, &right);
    find_span(centre, across, along, 1, canvas->height, &top, &bottom);
    for (int y = top; y < bottom; y++)
        for (int x = left; x < right; x++) {
            const Vector3 ray = {{x + 0.5 - canvas->width / 2.0, y + 0.5 - canvas->height / 2.0, 1}};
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
