// A centre lies between its opposite neighbours. It is in sight if half of that spot looks as the
// neighbours do when they have the centre's colour. A hub, a shaft or a logo does not.
#include "vision/view/pixels/centres.h"

#include <stdlib.h>

enum { AREA = 9, CENTRE = 4, ACROSS = 6, LEAST_COMPARISONS = 3 };

static const double REACH = 0.3; // of the way to the neighbours
static const double MOST_MISS = 0.08; // in tone
static const double LEAST_ALIKE = 0.5; // of the spot's points

bool centre_grid(const View *view, Face face, int across, double reach, CentreGrid *grid)
{
    const Patch *patches = &view->patches[(size_t)face * AREA];
    *grid = (CentreGrid){.across = across};
    int pairs = 0;
    // The pairs of edges come first, since they are nearer.
    for (const int *place = (const int[]){1, 3, 0, 2, -1}; *place >= 0 && pairs < 2; place++) {
        const Patch *one = &patches[*place];
        const Patch *other = &patches[AREA - 1 - *place];
        if (!one->count || !other->count)
            continue;
        const Point2 from = patch_middle(one);
        const Point2 to = patch_middle(other);
        grid->middle.x += (from.x + to.x) / 4;
        grid->middle.y += (from.y + to.y) / 4;
        grid->axes[pairs++] = (Point2){reach * (to.x - from.x) / 2, reach * (to.y - from.y) / 2};
        grid->area += (one->area + other->area) / 4;
    }
    return pairs == 2;
}

Point2 centre_grid_point(const CentreGrid *grid, int point)
{
    const div_t at = div(point, grid->across);
    const double across = 2.0 * at.rem / (grid->across - 1) - 1;
    const double down = 2.0 * at.quot / (grid->across - 1) - 1;
    return (Point2){grid->middle.x + across * grid->axes[0].x + down * grid->axes[1].x,
                    grid->middle.y + across * grid->axes[0].y + down * grid->axes[1].y};
}

static int commonest_colour(const Cube *cubes, int count, int place)
{
    int counts[COLOUR_COUNT] = {0};
    int commonest = 0;
    for (int i = 0; i < count; i++)
        if (++counts[cubes[i].colour[place]] > counts[commonest])
            commonest = cubes[i].colour[place];
    return commonest;
}

static Triple tone_at(const Patch *patch, const Picture *picture)
{
    uint8_t rgb[3];
    patch_sample(patch, picture, rgb);
    return tone_of(rgb);
}

// Returns the points of the spot that look like the centre, or no points if they are too few.
static Patch centre_within(const Patch *spot, const Picture *pictures, const Cube *cubes, int count,
                           const View *view, int first)
{
    Triple misses[PATCH_POINTS] = {0};
    double comparisons = 0;
    const int colour = commonest_colour(cubes, count, first + CENTRE);
    for (int i = 0; i < count; i++) {
        if (cubes[i].colour[first + CENTRE] != colour)
            continue;
        for (int place = first; place < first + AREA; place++) {
            if (!view_sees(view, place) || cubes[i].colour[place] != colour)
                continue;
            const Triple neighbour = tone_at(&view->patches[place], &pictures[i]);
            comparisons++;
            for (int point = 0; point < spot->count; point++) {
                const Triple own = tone_of(patch_pixel(spot->points[point], &pictures[i]));
                misses[point] = triple_plus(misses[point], 1, triple_plus(own, -1, neighbour));
            }
        }
    }
    Patch alike = {.area = spot->area};
    for (int point = 0; point < spot->count; point++)
        if (sqrt(triple_dot(misses[point], misses[point]) / 3) < MOST_MISS * comparisons)
            alike.points[alike.count++] = spot->points[point];
    const bool is_seen =
        comparisons >= LEAST_COMPARISONS && alike.count >= LEAST_ALIKE * ACROSS * ACROSS;
    return is_seen ? alike : (Patch){0};
}

void centres_locate(const Picture *pictures, const Cube *cubes, int count, View *view)
{
    for (Face face = FACE_U; view->size * view->size == AREA && face < FACE_COUNT; face++) {
        const int first = (int)face * AREA;
        CentreGrid grid;
        if (view_sees(view, first + CENTRE) || !centre_grid(view, face, ACROSS, REACH, &grid))
            continue;
        Patch spot = {.area = grid.area};
        for (int point = 0; point < ACROSS * ACROSS; point++)
            patch_add(&spot, centre_grid_point(&grid, point));
        view->patches[first + CENTRE] = centre_within(&spot, pictures, cubes, count, view, first);
    }
}
