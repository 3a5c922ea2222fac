// The radial distortion model with one coefficient.
#include "twin/render/lens.h"

static double in_half_sides_squared(const Lens *lens, double right, double down)
{
    const int side = lens->width < lens->height ? lens->width : lens->height;
    return 4 * (right * right + down * down) / (side * side);
}

static double radius_squared(const Lens *lens, int x, int y)
{
    return in_half_sides_squared(lens, x + 0.5 - lens->width / 2.0, y + 0.5 - lens->height / 2.0);
}

double lens_transmission(const Lens *lens, int x, int y)
{
    return 1 / (1 + 4 * lens->barrel * radius_squared(lens, x, y));
}

Vector3 lens_direction(const Lens *lens, int x, int y)
{
    const Viewpoint *view = &lens->view;
    const double scale = (1 + lens->barrel * radius_squared(lens, x, y)) / view->focal_pixels;
    return vector_add_scaled(
        vector_add_scaled(view->forward, scale * (x + 0.5 - lens->width / 2.0), view->right),
        scale * (y + 0.5 - lens->height / 2.0), view->down);
}

// Takes the bounds in a pinhole camera, and widens them by as much as the lens can pull a point
// towards the middle.
PixelBounds lens_bounds(const Lens *lens, const Box *box)
{
    const Viewpoint *view = &lens->view;
    const Vector3 directions[2] = {view->right, view->down};
    const int sides[2] = {lens->width, lens->height};
    double least[2] = {INFINITY, INFINITY};
    double most[2] = {-INFINITY, -INFINITY};
    for (int corner = 0; corner < 8; corner++) {
        Vector3 point = vector_add_scaled(box->centre, -1, view->eye);
        for (int axis = 0; axis < AXIS_COUNT; axis++)
            point = vector_add_scaled(point, corner >> axis & 1 ? 1 : -1, box->half[axis]);
        const double depth = fmax(vector_dot(point, view->forward), 1e-3);
        for (int i = 0; i < 2; i++) {
            const double place = view->focal_pixels * vector_dot(point, directions[i]) / depth;
            least[i] = fmin(least[i], place);
            most[i] = fmax(most[i], place);
        }
    }
    const double pull = 1 + lens->barrel * in_half_sides_squared(lens, fmax(-least[0], most[0]),
                                                                 fmax(-least[1], most[1]));
    PixelBounds bounds;
    for (int i = 0; i < 2; i++) {
        const double low = floor(fmin(least[i], least[i] / pull) + sides[i] / 2.0);
        const double high = ceil(fmax(most[i], most[i] / pull) + sides[i] / 2.0);
        bounds.low[i] = (int)fmin(sides[i], fmax(0, low));
        bounds.high[i] = (int)fmin(sides[i], fmax(0, high));
    }
    return bounds;
}
