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

static void find_hits(const Tracer *tracer, Hit *hits)
{
    const Lens *lens = &tracer->surroundings->lens;
    for (int solid = 0; solid < tracer->scene->count; solid++) {
        const RayTarget *target = &tracer->targets[solid];
        const PixelBounds bounds = lens_bounds(lens, &target->solid.box);
        for (int y = bounds.low[1]; y < bounds.high[1]; y++)
            for (int x = bounds.low[0]; x < bounds.high[0]; x++) {
                const Ray ray = {lens->view.eye, lens_direction(lens, x, y)};
                const float nearness = (float)(1 / solid_distance(target, &ray));
                if (nearness > hits[y * lens->width + x].nearness)
                    hits[y * lens->width + x] = (Hit){nearness, solid};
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

// Returns the material at a point of a piece. Bends the point's normal, and dims `light` in a seam.
static uint8_t shape_piece(const Tracer *tracer, const SceneSolid *piece, SurfacePoint *point,
                           double *light)
{
    const bool is_stickerless = tracer->surroundings->is_stickerless;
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
        *light = inside < 0 ? 0.15 : 0.7;
    if (inside < 0 && is_near_seam)
        return MATERIAL_BLACK;
    const bool is_coloured =
        is_stickerless || inside_rounded_square(place, 0.85, inside_radius + 0.1) > 0;
    return is_coloured && piece->paint[point->side] != UNPAINTED ? piece->paint[point->side]
                                                                 : MATERIAL_BODY;
}

static uint8_t to_amount(double share)
{
    return (uint8_t)(share < 1.99 ? share * SURFACE_FULL_LIGHT + 0.5 : UINT8_MAX);
}

static Surface surface_of_solid(const Tracer *tracer, int index, Vector3 direction)
{
    const Room *room = &tracer->surroundings->room;
    const SceneSolid *solid = &tracer->scene->items[index];
    const Ray ray = {tracer->surroundings->lens.view.eye, direction};
    const Vector3 place =
        vector_add_scaled(ray.origin, solid_distance(&tracer->targets[index], &ray), direction);
    SurfacePoint point = solid_surface_at(&tracer->targets[index], place);
    const bool is_piece = index >= tracer->scene->arm_count;
    double light = 1;
    Surface surface = {.reflected = MATERIAL_WINDOW};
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
    if (mirrored)
        surface.reflected = arm_material(mirrored);
    // Plastic reflects more at a grazing angle.
    const double fresnel = 0.65 + 0.9 * (1 - fabs(facing)) * (1 - fabs(facing));
    surface.gloss = to_amount(light * fresnel * (mirrored ? 0.12 : room_reflection(room, bounced)));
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
            surfaces[pixel] = hits[pixel].nearness > 0
                                  ? surface_of_solid(&tracer, hits[pixel].solid, direction)
                                  : backdrop_surface(&surroundings->backdrop, direction);
        }
    free(hits);
    return true;
}
