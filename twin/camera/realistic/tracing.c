// A ray tracer with one bounce.
//
// A depth buffer finds the nearest solid at each pixel. From the cube, one more ray looks for the
// shadow of an arm, and another for what the gloss reflects. The pieces are boxes: their rounded
// edges are made by bending the normals, and their rounded corners by painting gaps.
#include "twin/camera/realistic/tracing.h"

#include "common/base/memory.h"

static const double ROUNDED_EDGE = 0.1; // its width, as a share of half a piece
static const double DOME = 0.012; // the slope of a piece's side at its edge

typedef struct {
    const Surroundings *surroundings;
    const SceneSolids *scene;
    RayTarget targets[SCENE_SOLIDS_MAX]; // in the order of the scene's solids
} Tracer;

typedef struct {
    float nearness; // 1 / distance, or 0 for the backdrop
    int solid;
} Hit;

static int compare_nearness(const void *one, const void *other)
{
    const Hit *a = one;
    const Hit *b = other;
    return a->nearness == b->nearness ? a->solid - b->solid : a->nearness < b->nearness ? 1 : -1;
}

// Fills `order` with each solid's nearest corner, the nearest first.
static void sort_solids(const Tracer *tracer, Hit *order)
{
    const Viewpoint *view = &tracer->surroundings->lens.view;
    for (int solid = 0; solid < tracer->scene->count; solid++) {
        const Box *box = &tracer->targets[solid].solid.box;
        double depth = vector_dot(vector_add_scaled(box->centre, -1, view->eye), view->forward);
        for (int axis = 0; axis < AXIS_COUNT; axis++)
            depth -= fabs(vector_dot(box->half[axis], view->forward));
        order[solid] = (Hit){(float)(1 / fmax(depth, 1e-3)), solid};
    }
    qsort(order, (size_t)tracer->scene->count, sizeof *order, compare_nearness);
}

// The nearest solids come first, so most pixels of the others need no ray.
static void find_hits(const Tracer *tracer, Hit *hits)
{
    const Lens *lens = &tracer->surroundings->lens;
    Hit order[SCENE_SOLIDS_MAX];
    sort_solids(tracer, order);
    for (const Hit *corner = order; corner < order + tracer->scene->count; corner++) {
        const RayTarget *target = &tracer->targets[corner->solid];
        const PixelBounds bounds = lens_bounds(lens, &target->solid.box);
        for (int y = bounds.low[1]; y < bounds.high[1]; y++)
            for (int x = bounds.low[0]; x < bounds.high[0]; x++) {
                Hit *hit = &hits[y * lens->width + x];
                if (hit->nearness >= corner->nearness)
                    continue;
                const Ray ray = {lens->view.eye, lens_direction(lens, x, y)};
                const float nearness = (float)(1 / solid_distance(target, &ray));
                if (nearness > hit->nearness)
                    *hit = (Hit){nearness, corner->solid};
            }
    }
}

static uint8_t arm_material(const SceneSolid *solid)
{
    return solid->paint[0] == UNPAINTED ? MATERIAL_FINGER : solid->paint[0];
}

// Returns a part of an arm that a ray meets, or NULL.
static const SceneSolid *arm_in_the_way(const Tracer *tracer, Vector3 from, Vector3 direction)
{
    const Ray ray = {from, direction};
    for (int solid = 0; solid < tracer->scene->arm_count; solid++)
        if (solid_distance(&tracer->targets[solid], &ray) < INFINITY)
            return &tracer->scene->items[solid];
    return NULL;
}

// Returns how far a place on a piece's side is inside a square with rounded corners.
static double inside_rounded_square(const double place[2], double half_width, double radius)
{
    const double x = fabs(place[0]) - half_width + radius;
    const double y = fabs(place[1]) - half_width + radius;
    return radius - (x > 0 && y > 0 ? sqrt(x * x + y * y) : x > y ? x : y);
}

// On a speed cube, the edge and centre pieces are cut away where four pieces meet.
static double corner_radius(const SceneSolid *piece, int size, const SurfacePoint *point)
{
    bool is_corner_piece = true;
    bool is_at_rim = false;
    for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++) {
        const int home = piece->home.at[axis];
        if (axis == face_axis(point->side))
            continue;
        is_corner_piece &= abs(home) == size - 1;
        is_at_rim |= abs(home) == size - 1 && home * point->local.at[axis] > 0;
    }
    return is_corner_piece || is_at_rim ? 0.1 : size == 3 ? 0.85 : 0.6;
}

// A stickerless piece is coloured plastic throughout. So an inner side has the colour of the
// nearest outer one.
static uint8_t plastic_at(const SceneSolid *piece, const SurfacePoint *point)
{
    uint8_t paint = MATERIAL_BODY;
    double most = -INFINITY;
    for (Face side = FACE_U; side < FACE_COUNT; side++) {
        const double outwards = face_side(side) * point->local.at[face_axis(side)];
        if (piece->paint[side] != UNPAINTED && outwards > most) {
            most = outwards;
            paint = piece->paint[side];
        }
    }
    return paint;
}

// Returns the material at a point of a piece. Bends the point's normal, and dims `light` in a seam.
static uint8_t shape_piece(const Tracer *tracer, const SceneSolid *piece, SurfacePoint *point,
                           double *light)
{
    const int size = tracer->scene->cube.size;
    const double inside_radius = corner_radius(piece, size, point);
    double place[2];
    bool is_near_seam = inside_radius > 0.1;
    for (unsigned i = 0; i < 2; i++) {
        const Axis axis = (face_axis(point->side) + 1 + i) % AXIS_COUNT;
        place[i] = point->local.at[axis];
        const double over = fmax(0, (fabs(place[i]) - 1) / ROUNDED_EDGE + 1);
        point->normal = vector_add_scaled(point->normal, place[i] * (DOME + over * over),
                                          piece->solid.box.half[axis]);
        is_near_seam |= over > 0 && fabs(piece->home.at[axis] + place[i]) < size - 0.5;
    }
    point->normal = vector_normalise(point->normal);
    const double inside = inside_rounded_square(place, 1, inside_radius);
    if (is_near_seam && inside < 0.04)
        *light *= inside < 0 ? 0.15 : 0.7;
    if (inside < 0 && is_near_seam)
        return MATERIAL_BLACK;
    const uint8_t paint = piece->paint[point->side];
    if (tracer->surroundings->is_stickerless)
        return paint == UNPAINTED ? plastic_at(piece, point) : paint;
    const bool is_on_sticker = inside_rounded_square(place, 0.85, inside_radius + 0.1) > 0;
    return is_on_sticker && paint != UNPAINTED ? paint : MATERIAL_BODY;
}

static uint8_t to_amount(double share)
{
    return (uint8_t)(share < 1.99 ? share * SURFACE_FULL_LIGHT + 0.5 : UINT8_MAX);
}

// `light` is the share that the lens lets through at this pixel.
static Surface surface_of_solid(const Tracer *tracer, int index, Vector3 direction, double light)
{
    const Room *room = &tracer->surroundings->room;
    const SceneSolid *solid = &tracer->scene->items[index];
    const Ray ray = {tracer->surroundings->lens.view.eye, direction};
    const Vector3 place =
        vector_add_scaled(ray.origin, solid_distance(&tracer->targets[index], &ray), direction);
    SurfacePoint point = solid_surface_at(&tracer->targets[index], place);
    const bool is_piece = index >= tracer->scene->arm_count;
    Surface surface;
    surface.material = is_piece ? shape_piece(tracer, solid, &point, &light) : arm_material(solid);

    const bool is_in_shadow =
        is_piece && arm_in_the_way(tracer, place, vector_add_scaled(room->lamp, -1, place));
    surface.lamp =
        to_amount(light * room_lamp_at(room, place, point.normal) * (is_in_shadow ? 0.45 : 1));
    surface.daylight = to_amount(light * room_daylight_at(room, point.normal));

    direction = vector_normalise(direction);
    const double facing = -vector_dot(direction, point.normal);
    const Vector3 bounced = vector_add_scaled(direction, 2 * facing, point.normal);
    const SceneSolid *mirrored = is_piece ? arm_in_the_way(tracer, place, bounced) : NULL;
    const Reflection reflection = mirrored ? (Reflection){arm_material(mirrored), MIRRORED_SHARE}
                                           : room_reflection(room, point.side, bounced);
    surface.reflected = (uint8_t)reflection.material;
    // Plastic reflects more at a grazing angle.
    const double fresnel = 0.65 + 0.9 * (1 - fabs(facing)) * (1 - fabs(facing));
    surface.gloss = to_amount(light * fresnel * reflection.brightness);
    return surface;
}

bool tracing_find_surfaces(const Surroundings *surroundings, const SceneSolids *scene,
                           Surface *surfaces, Error *error)
{
    const Lens *lens = &surroundings->lens;
    Hit *hits = memory_new((size_t)lens->width * (size_t)lens->height, sizeof *hits, error);
    if (!hits)
        return false;
    Tracer tracer = {.surroundings = surroundings, .scene = scene};
    for (int solid = 0; solid < scene->count; solid++)
        tracer.targets[solid] = solid_prepare(scene->items[solid].solid);
    find_hits(&tracer, hits);
    for (int y = 0, pixel = 0; y < lens->height; y++)
        for (int x = 0; x < lens->width; x++, pixel++) {
            const Vector3 direction = lens_direction(lens, x, y);
            const double light = lens_transmission(lens, x, y);
            surfaces[pixel] = hits[pixel].nearness > 0
                                  ? surface_of_solid(&tracer, hits[pixel].solid, direction, light)
                                  : backdrop_surface(&surroundings->backdrop, direction, light);
        }
    free(hits);
    return true;
}
