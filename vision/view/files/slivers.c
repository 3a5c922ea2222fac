// A centre has no palette of its own, so a point is judged as if it lay on each seen neighbour.
#include "vision/view/files/slivers.h"

#include "vision/view/pixels/centres.h"

enum { ACROSS = 20, POINTS = ACROSS * ACROSS, LEAST_POINTS = 4 };

static const double REACH = 0.6; // of the way to the neighbours' middles
static const double CLEAR_ODDS = 20; // for the centre's colour, against all others
static const double STEADY_SHARE = 0.8; // of the examples

// Fills `likelihoods` with those of each colour, for a reading at the face's centre.
static void judge(const Light *light, const View *view, Face face, const uint8_t rgb[3],
                  double likelihoods[COLOUR_COUNT])
{
    const int centre = view_centre(view->size, face);
    for (int place = centre - 3; place <= centre + 3; place += 2) { // the four edges
        ColourMatch matches[COLOUR_COUNT];
        if (!view_sees(view, place))
            continue;
        light_match_tone(light, place, tone_of(rgb), matches);
        for (int colour = 0; colour < COLOUR_COUNT; colour++)
            likelihoods[colour] += matches[colour].likelihood;
    }
}

static bool shows_colour(const Light *light, const View *view, Face face, const uint8_t rgb[3],
                         int colour)
{
    double likelihoods[COLOUR_COUNT] = {0};
    double others = 0;
    judge(light, view, face, rgb, likelihoods);
    for (int other = 0; other < COLOUR_COUNT; other++)
        others += other == colour ? 0 : likelihoods[other];
    return likelihoods[colour] > CLEAR_ODDS * others;
}

// Returns a patch of those points of the grid that have not missed too often, evenly chosen.
static Patch steady_points(const CentreGrid *grid, const int misses[POINTS], double most_misses)
{
    int steady[POINTS];
    int count = 0;
    for (int point = 0; point < POINTS; point++)
        if (misses[point] <= most_misses)
            steady[count++] = point;
    Patch patch = {0};
    const int taken = count < LEAST_POINTS ? 0 : count < PATCH_POINTS ? count : PATCH_POINTS;
    for (int i = 0; i < taken; i++)
        patch_add(&patch, centre_grid_point(grid, steady[i * count / taken]));
    return patch;
}

static Patch find_sliver(const View *view, Face face, const ViewExample *examples,
                         const Picture *pictures, int count)
{
    const int centre = view_centre(view->size, face);
    CentreGrid grid;
    if (view_sees(view, centre) || !centre_grid(view, face, ACROSS, REACH, &grid))
        return (Patch){0};
    const double most_misses = (1 - STEADY_SHARE) * count;
    int misses[POINTS] = {0};
    for (int i = 0; i < count; i++) {
        Light light;
        view_light(view, &examples[i], &light);
        for (int point = 0; point < POINTS; point++) {
            Patch one = {0};
            patch_add(&one, centre_grid_point(&grid, point));
            if (misses[point] <= most_misses)
                misses[point] += !one.count || !shows_colour(&light, view, face,
                                                             patch_pixel(*one.points, &pictures[i]),
                                                             examples[i].colours[centre]);
        }
    }
    return steady_points(&grid, misses, most_misses);
}

Slivers slivers_find(const View *view, const ViewExample *examples, const Picture *pictures,
                     int count)
{
    Slivers slivers = {0};
    for (Face face = FACE_U; view->appearance.has_fixed_centres && face < FACE_COUNT; face++)
        slivers.of_face[face] = find_sliver(view, face, examples, pictures, count);
    return slivers;
}

void slivers_add_costs(const Slivers *slivers, const View *view, const Picture *picture,
                       const Cube *cube, StickerCosts *costs)
{
    const ViewExample example = view_example(view, picture, cube);
    Light light;
    view_light(view, &example, &light);
    for (Face face = FACE_U; face < FACE_COUNT; face++) {
        if (!slivers->of_face[face].count)
            continue;
        uint8_t rgb[3];
        double likelihoods[COLOUR_COUNT] = {0};
        patch_sample(&slivers->of_face[face], picture, rgb);
        judge(&light, view, face, rgb, likelihoods);
        for (int colour = 0; colour < COLOUR_COUNT && likelihoods[colour] > 0; colour++)
            costs->cost[view_centre(view->size, face)][colour] -= log(likelihoods[colour]);
    }
}
