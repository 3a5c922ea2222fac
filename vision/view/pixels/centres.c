// A centre lies between its opposite neighbours. It is in sight if half of that spot looks as the
// neighbours do when they have the centre's colour. A hub, a shaft or a logo does not.
#include "vision/view/pixels/centres.h"

enum { AREA = 9, CENTRE = 4, ACROSS = 6, LEAST_COMPARISONS = 3 };

static const double REACH = 0.3; // of the way to the neighbours
static const double MOST_MISS = 0.08; // in tone
static const double LEAST_ALIKE = 0.5; // of the spot's points

// Gives the points around the middle of a face, whose patches these are.
static Patch spot_between(const Patch *patches)
{
    Point2 middle = {0};
    Point2 axes[CENTRE];
    double area = 0;
    int pairs = 0;
    // The pairs of edges come first, since they are nearer.
    for (const int *place = (const int[]){1, 3, 0, 2, -1}; *place >= 0 && pairs < 2; place++) {
        const Patch *one = &patches[*place];
        const Patch *other = &patches[AREA - 1 - *place];
        if (!one->count || !other->count)
            continue;
        const Point2 from = patch_middle(one);
        const Point2 to = patch_middle(other);
        middle = (Point2){middle.x + (from.x + to.x) / 4, middle.y + (from.y + to.y) / 4};
        axes[pairs++] = (Point2){(to.x - from.x) / 2, (to.y - from.y) / 2};
        area += (one->area + other->area) / 4;
    }
    Patch spot = {.area = (float)area};
    for (int row = 0; pairs == 2 && row < ACROSS; row++)
        for (int column = 0; column < ACROSS; column++) {
            const double across = REACH * (2.0 * column / (ACROSS - 1) - 1);
            const double down = REACH * (2.0 * row / (ACROSS - 1) - 1);
            patch_add(&spot, (Point2){middle.x + across * axes[0].x + down * axes[1].x,
                                      middle.y + across * axes[0].y + down * axes[1].y});
        }
    return spot;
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
    for (int i = 0; i < count; i++) {
        if (cubes[i].colour[first + CENTRE] != cubes[0].colour[first + CENTRE])
            return (Patch){0};
        for (int place = first; place < first + AREA; place++) {
            if (!view_sees(view, place) ||
                cubes[i].colour[place] != cubes[i].colour[first + CENTRE])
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
    for (int first = 0; view->size * view->size == AREA && first < FACE_COUNT * AREA;
         first += AREA) {
        if (view_sees(view, first + CENTRE))
            continue;
        const Patch spot = spot_between(&view->patches[first]);
        view->patches[first + CENTRE] = centre_within(&spot, pictures, cubes, count, view, first);
    }
}
