// Paints the backdrop as layers of flat shapes, the farthest first.
#include "twin/camera/realistic/backdrop.h"

#include "common/base/memory.h"

typedef enum { SHAPE_PLATE, SHAPE_BEAM, SHAPE_GEAR, SHAPE_RING } ShapeKind;

typedef struct {
    ShapeKind kind;
    int count;
    Material material;
    int colours; // how many materials from that one on it may have
    double half_length, half_width; // the most, in the backdrop's pixels
    double light; // the most, as a share of full light
} Layer;

static const Layer LAYERS[] = {
    {SHAPE_PLATE, 3, MATERIAL_PASSER_BY, 1, 80, 50, 0.8},
    {SHAPE_PLATE, 5, MATERIAL_WINDOW, WINDOW_COUNT, 70, 40, 1.9},
    {SHAPE_PLATE, 50, MATERIAL_GREY, 1, 22, 9, 0.4},
    {SHAPE_BEAM, 22, MATERIAL_BLACK, 1, 130, 11, 1.9},
    {SHAPE_GEAR, 16, MATERIAL_GREY, 1, 36, 0, 1},
    {SHAPE_BEAM, 14, MATERIAL_GREY, 1, 70, 8, 0.9},
    {SHAPE_BEAM, 14, MATERIAL_BLACK, 1, 100, 9, 1.9},
    {SHAPE_PLATE, 14, MATERIAL_BRIGHT_PART, BRIGHT_PART_COLOURS, 16, 12, 0.9},
    {SHAPE_RING, 40, MATERIAL_BRIGHT_PART, BRIGHT_PART_COLOURS, 9, 0, 1},
};

// Returns the shape's brightness from 0 to 1 at a place, or 0 where it is not. `along` and `across`
// are measured from its middle.
static double shape_brightness(ShapeKind kind, double half_length, double half_width, double along,
                               double across)
{
    if (kind == SHAPE_PLATE || kind == SHAPE_BEAM) {
        if (fabs(along) > half_length || fabs(across) > half_width)
            return 0;
        if (kind == SHAPE_PLATE)
            return 1;
        const double from_hole = hypot(remainder(along / half_width, 2), across / half_width);
        return from_hole < 0.55 ? 0 : from_hole < 0.75 ? 1 : 0.5;
    }
    const double radius = sqrt(along * along + across * across) / half_length;
    if (kind == SHAPE_RING || radius > 1)
        return radius > 0.45 && radius < 1;
    const double angle = atan2(across, along);
    if (radius > 0.86)
        return sin(28 * angle) > 0;
    const double from_hole = hypot(radius - 0.5, radius * remainder(angle, M_PI_4));
    return from_hole < 0.13 || radius < 0.13 ? 0.03 : from_hole < 0.19 || radius > 0.75 ? 1 : 0.5;
}

static int clamp_to_side(double place)
{
    return place < 0 ? 0 : place < BACKDROP_SIDE ? (int)place : BACKDROP_SIDE - 1;
}

static void paint_shape(Backdrop *backdrop, const Layer *layer, double angle, Random *random)
{
    const double middle_x = random_between(random, 0, BACKDROP_SIDE);
    const double middle_y = random_between(random, 0, BACKDROP_SIDE);
    const double half_length = layer->half_length * random_between(random, 0.5, 1);
    const double half_width = layer->half_width * random_between(random, 0.6, 1);
    const double light = SURFACE_FULL_LIGHT * layer->light * random_between(random, 0.35, 1);
    const int material = (int)layer->material + random_below(random, layer->colours);
    const double reach = half_length + half_width;
    const double cosine = cos(angle);
    const double sine = sin(angle);
    for (int y = clamp_to_side(middle_y - reach); y <= clamp_to_side(middle_y + reach); y++)
        for (int x = clamp_to_side(middle_x - reach); x <= clamp_to_side(middle_x + reach); x++) {
            const double brightness =
                shape_brightness(layer->kind, half_length, half_width,
                                 cosine * (x - middle_x) + sine * (y - middle_y),
                                 cosine * (y - middle_y) - sine * (x - middle_x));
            if (brightness > 0) {
                backdrop->at[y][x].material = (uint8_t)material;
                backdrop->at[y][x].light = (uint8_t)(light * brightness);
            }
        }
}

// Most parts of a robot's frame run in a few directions, so straight edges line up as a cube's do.
void backdrop_paint(Backdrop *backdrop, const Lens *lens, Random *random)
{
    backdrop->view = lens->view;
    backdrop->view.focal_pixels *= BACKDROP_SIDE / (1.4 * fmax(lens->width, lens->height));
    for (int y = 0; y < BACKDROP_SIDE; y++)
        for (int x = 0; x < BACKDROP_SIDE; x++) {
            backdrop->at[y][x].material = MATERIAL_BLACK;
            backdrop->at[y][x].light = SURFACE_FULL_LIGHT / 3;
        }
    const double frame_angle = random_between(random, 0, M_PI);
    for (const Layer *layer = LAYERS; layer < LAYERS + COUNT_OF(LAYERS); layer++)
        for (int i = 0; i < layer->count; i++)
            paint_shape(backdrop, layer,
                        frame_angle + i * M_PI / 3 + random_between(random, -0.15, 0.15), random);
}

Surface backdrop_surface(const Backdrop *backdrop, Vector3 direction, double light)
{
    const Viewpoint *view = &backdrop->view;
    const double scale = view->focal_pixels / vector_dot(direction, view->forward);
    const int x = clamp_to_side(BACKDROP_SIDE / 2.0 + scale * vector_dot(direction, view->right));
    const int y = clamp_to_side(BACKDROP_SIDE / 2.0 + scale * vector_dot(direction, view->down));
    const uint8_t half = (uint8_t)(light * backdrop->at[y][x].light / 2);
    return (Surface){.material = backdrop->at[y][x].material, .lamp = half, .daylight = half};
}
