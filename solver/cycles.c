// Follows each piece through the turns, with the rotation that it gathers.
#include "solver/cycles.h"

#include "common/puzzle/cube.h"
#include "common/puzzle/domino/domino.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int size, count;
    Point homes[CYCLE_PLACES_MAX]; // corners first, then edges
    Symmetry ways[CYCLE_PLACES_MAX];
} Journeys;

static int outer_sides(int size, Point point)
{
    int count = 0;
    for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++)
        count += abs(point.at[axis]) == size - 1;
    return count;
}

static int place_at(const Journeys *journeys, Point point)
{
    int place = 0;
    while (place < journeys->count && memcmp(&journeys->homes[place], &point, sizeof point) != 0)
        place++;
    return place;
}

static void list_places(Journeys *journeys, bool is_domino)
{
    const int size = journeys->size;
    for (int sides = AXIS_COUNT; sides > 0; sides--)
        for (int sticker = 0; sticker < sticker_count(size); sticker++) {
            const Face face = sticker_face(size, sticker);
            Point home = sticker_point(size, sticker);
            home.at[face_axis(face)] -= face_side(face);
            if (outer_sides(size, home) == sides && place_at(journeys, home) == journeys->count &&
                (!is_domino || home.at[AXIS_Y]))
                journeys->homes[journeys->count++] = home;
        }
}

static Symmetry way_of(int size, Point home, const Turn *turns, int count)
{
    Symmetry way = 0;
    for (const Turn *turn = turns; turn < turns + count; turn++) {
        const int out =
            face_side(turn->face) * symmetry_move_point(way, home).at[face_axis(turn->face)];
        const int layer = (size + 1 - out) / 2;
        if (layer >= turn->first && layer <= turn->last)
            way = symmetry_compose(way, symmetry_about(turn->face, turn->quarters));
    }
    return way;
}

// Its faces, and then in lower case the inner layers of a 4x4x4 that it is in.
static PlaceName name_of(int size, Point point)
{
    static const Axis order[] = {AXIS_Y, AXIS_Z, AXIS_X};
    PlaceName name = {0};
    for (int i = 0, length = 0; i < 2 * AXIS_COUNT; i++) {
        const int at = point.at[order[i % AXIS_COUNT]];
        const char letter = FACE_LETTERS[face_on(order[i % AXIS_COUNT], at > 0 ? 1 : -1)];
        if (at && (abs(at) == size - 1) == (i < AXIS_COUNT))
            name.text[length++] = (char)(i < AXIS_COUNT ? letter : tolower(letter));
    }
    return name;
}

// The rotation keeps the point, and is seen from outside it.
static int degrees_of(Symmetry rotation, Point point)
{
    int order = 1;
    for (Symmetry power = rotation; power; power = symmetry_compose(power, rotation))
        order++;
    Point across = {{0, !point.at[AXIS_Y], point.at[AXIS_Y] != 0}};
    const Point moved = symmetry_move_point(rotation, across);
    int handedness = 0;
    for (int i = 0; i < AXIS_COUNT; i++)
        handedness += point.at[i] * (across.at[(i + 1) % 3] * moved.at[(i + 2) % 3] -
                                     across.at[(i + 2) % 3] * moved.at[(i + 1) % 3]);
    return (handedness > 0 ? 360 - 360 / order : 360 / order) % 360;
}

static int common_multiple(int one, int other)
{
    int multiple = one;
    while (multiple % other)
        multiple += one;
    return multiple;
}

static void list_cycles(const Journeys *journeys, bool has_pictures, Cycles *cycles)
{
    static const char *const kinds[] = {NULL, "centres", "edges", "corners"};
    bool is_listed[CYCLE_PLACES_MAX] = {0};
    for (int start = 0, listed = 0; start < journeys->count; start++) {
        const int sides = outer_sides(journeys->size, journeys->homes[start]);
        Cycle cycle = {kinds[sides], listed, 0, 0};
        Symmetry round = 0;
        for (int at = start; !is_listed[at];) {
            is_listed[at] = true;
            cycles->places[listed++] = name_of(journeys->size, journeys->homes[at]);
            round = symmetry_compose(round, journeys->ways[at]);
            at = place_at(journeys, symmetry_move_point(journeys->ways[at], journeys->homes[at]));
        }
        cycle.count = listed - cycle.first;
        cycle.degrees = sides > 1 || has_pictures ? degrees_of(round, journeys->homes[start]) : 0;
        if (cycle.count < 2 && !cycle.degrees)
            continue;
        cycles->cycles[cycles->cycle_count++] = cycle;
        const int laps = cycle.degrees ? common_multiple(360, cycle.degrees) / cycle.degrees : 1;
        cycles->order = common_multiple(cycles->order, cycle.count * laps);
    }
}

static int domino_repeats(bool has_pictures, const Turn *turns, int count)
{
    Domino once = domino_solved(has_pictures);
    domino_apply(&once, turns, count);
    int repeats = 1;
    for (Domino domino = once; !domino_is_solved(&domino); repeats++)
        domino = domino_compose(&domino, &once);
    return repeats;
}

// It divides the order.
static int cube_repeats(int size, int order, const Turn *turns, int count)
{
    uint8_t to[STICKERS_MAX] = {0};
    for (int sticker = 0; sticker < sticker_count(size); sticker++) {
        to[sticker] = (uint8_t)sticker;
        for (int i = 0; i < count; i++)
            to[sticker] = (uint8_t)turn_move_sticker(turns[i], size, to[sticker]);
    }
    Cube cube = cube_solved(size);
    for (int repeats = 1; repeats < order; repeats++) {
        const Cube before = cube;
        for (int sticker = 0; sticker < sticker_count(size); sticker++)
            cube.colour[to[sticker]] = before.colour[sticker];
        if (order % repeats == 0 && cube_is_solved(&cube))
            return repeats;
    }
    return order;
}

void cycles_find(Puzzle puzzle, bool has_pictures, const Turn *turns, int count, Cycles *cycles)
{
    const bool is_domino = puzzle == PUZZLE_DOMINO;
    Journeys journeys = {.size = is_domino ? DOMINO_WIDTH : (int)puzzle};
    list_places(&journeys, is_domino);
    for (int place = 0; place < journeys.count; place++)
        journeys.ways[place] = way_of(journeys.size, journeys.homes[place], turns, count);
    *cycles = (Cycles){.order = 1};
    list_cycles(&journeys, is_domino && has_pictures, cycles);
    cycles->solved_after = is_domino ? domino_repeats(has_pictures, turns, count)
                                     : cube_repeats(journeys.size, cycles->order, turns, count);
}
