// Compares the brightness of neighbouring cells, as a census transform does.
#include "vision/view/files/scene.h"

#include <stdlib.h>

enum { POINTS = 4, LEAST_EDGES = 12 }; // a cell is sampled at POINTS by POINTS
enum { BRIGHTER = '+', DARKER = '-', ALIKE = '=', CHANGING = '.' };

// An edge is a step of this share of the two cells' mean level, and of this many levels more.
static const double EDGE_SHARE = 0.12;
static const double EDGE_LEVELS = 4;
static const double STEADY_SHARE = 0.8; // of the pictures
static const double CLEAR_SHARE = 2.0 / 3; // of the edges that tell two scenes apart

static int mark_at(int x, int y, int axis)
{
    return 2 * (y % SCENE_SIDE * SCENE_SIDE + x % SCENE_SIDE) + axis;
}

static void measure_levels(const Picture *picture, double levels[SCENE_SIDE][SCENE_SIDE])
{
    enum { ACROSS = SCENE_SIDE * POINTS };
    for (int y = 0; y < ACROSS; y++)
        for (int x = 0; x < ACROSS; x++) {
            const uint8_t *rgb = picture_at(picture, (int)((x + 0.5) * picture->width / ACROSS),
                                            (int)((y + 0.5) * picture->height / ACROSS));
            levels[y / POINTS][x / POINTS] += (rgb[0] + rgb[1] + rgb[2]) / (3.0 * POINTS * POINTS);
        }
}

ViewScene scene_learn(const Picture *pictures, int count)
{
    int votes[SCENE_MARKS][3] = {0}; // for the first three of SCENE_SYMBOLS
    for (int i = 0; i < count; i++) {
        double levels[SCENE_SIDE][SCENE_SIDE] = {0};
        measure_levels(&pictures[i], levels);
        for (int mark = 0; mark < SCENE_MARKS; mark++) {
            const div_t cell = div(mark / 2, SCENE_SIDE);
            const double own = levels[cell.quot][cell.rem];
            const double next =
                levels[(cell.quot + mark % 2) % SCENE_SIDE][(cell.rem + 1 - mark % 2) % SCENE_SIDE];
            const double edge = EDGE_SHARE * (own + next) / 2 + EDGE_LEVELS;
            votes[mark][next > own + edge ? 0 : next < own - edge ? 1 : 2]++;
        }
    }
    ViewScene scene = {0};
    for (int mark = 0; mark < SCENE_MARKS; mark++) {
        int symbol = 0;
        while (symbol < 3 && votes[mark][symbol] < STEADY_SHARE * count)
            symbol++;
        scene.marks[mark] = SCENE_SYMBOLS[symbol];
    }
    return scene;
}

ViewScene scene_rearranged(const ViewScene *scene, SceneLayout layout)
{
    const bool reverses[2] = {layout == SCENE_MIRRORED || layout == SCENE_UPSIDE_DOWN,
                              layout == SCENE_FLIPPED || layout == SCENE_UPSIDE_DOWN};
    const bool swaps[2] = {layout == SCENE_SIDES_SWAPPED, layout == SCENE_ENDS_SWAPPED};
    ViewScene result = {0};
    for (int mark = 0; mark < SCENE_MARKS; mark++) {
        const int axis = mark % 2;
        int at[2] = {mark / 2 % SCENE_SIDE, mark / 2 / SCENE_SIDE};
        for (int i = 0; i < 2; i++)
            at[i] = reverses[i] ? 2 * SCENE_SIDE - 1 - at[i] - (i == axis)
                                : at[i] + swaps[i] * SCENE_SIDE / 2;
        const char own = scene->marks[mark];
        const bool inverts = reverses[axis] && (own == BRIGHTER || own == DARKER);
        result.marks[mark_at(at[0], at[1], axis)] = (char)(inverts ? BRIGHTER + DARKER - own : own);
    }
    return result;
}

// Returns the share that the picture has of the edges that `with` has and `without` surely lacks,
// or 0 if they are too few. Plain areas are no evidence, since a dark or blurred picture has many.
static double share_shown(const ViewScene *picture, const ViewScene *with, const ViewScene *without)
{
    int edges = 0;
    int shown = 0;
    for (int i = 0; i < SCENE_MARKS; i++) {
        const char mark = with->marks[i];
        if (mark == ALIKE || mark == CHANGING || without->marks[i] == mark ||
            without->marks[i] == CHANGING)
            continue;
        edges++;
        shown += picture->marks[i] == mark;
    }
    return edges < LEAST_EDGES ? 0 : (double)shown / edges;
}

bool scene_is_other(const ViewScene *picture, const ViewScene *usual, const ViewScene *other)
{
    return share_shown(picture, other, usual) > CLEAR_SHARE &&
           share_shown(picture, usual, other) < 1 - CLEAR_SHARE;
}
