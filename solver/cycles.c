// The cycles of a sequence of moves, found by following each piece through the turns, with the
// rotation that it gathers.
#include "solver/cycles.h"

#include "common/puzzle/cube.h"
#include "common/puzzle/domino/domino.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int size, count;
    Point homes[CYCLE_PLACES_MAX]; // corners first, then edges
    Symmetry rotations[CYCLE_PLACES_MAX]; // what the whole sequence does to the piece at each home
} PieceTracks;

// Returns on how many faces a piece lies: 3 for a corner, 2 for an edge and 1 for a centre.
static int outer_sides(int size, Point point)
{
    int count = 0;
    for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++)
        count += abs(point.at[axis]) == size - 1;
    return count;
}

// Returns the index of the place at a point, or the number of places if there is none.
static int place_at(const PieceTracks *tracks, Point point)
{
    int place = 0;
    while (place < tracks->count && memcmp(&tracks->homes[place], &point, sizeof point) != 0)
        place++;
    return place;
}

static void list_places(PieceTracks *tracks, bool is_domino)
{
    const int size = tracks->size;
    for (int sides = AXIS_COUNT; sides > 0; sides--)
        for (int sticker = 0; sticker < sticker_count(size); sticker++) {
            const Face face = sticker_face(size, sticker);
            Point home = sticker_point(size, sticker);
            home.at[face_axis(face)] -= face_side(face);
            if (outer_sides(size, home) == sides && place_at(tracks, home) == tracks->count &&
                (!is_domino || home.at[AXIS_Y]))
                tracks->homes[tracks->count++] = home;
        }
}

// Returns the rotation that the turns give to the piece that starts at `home`.
static Symmetry rotation_of(int size, Point home, const Turn *turns, int count)
{
    Symmetry rotation = 0;
    for (const Turn *turn = turns; turn < turns + count; turn++) {
        const int out =
            face_side(turn->face) * symmetry_move_point(rotation, home).at[face_axis(turn->face)];
        const int layer = (size + 1 - out) / 2;
        if (layer >= turn->first && layer <= turn->last)
            rotation = symmetry_compose(rotation, symmetry_about(turn->face, turn->quarters));
    }
    return rotation;
}

// Returns a place's name: its faces, then in lower case any inner layers of a 4x4x4.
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

// Returns the clockwise angle of a rotation that keeps the point, as seen from outside the puzzle.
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

static void list_cycles(const PieceTracks *tracks, bool has_pictures, Cycles *cycles)
{
    static const char *const kinds[] = {NULL, "centres", "edges", "corners"};
    bool is_listed[CYCLE_PLACES_MAX] = {0};
    for (int start = 0, listed = 0; start < tracks->count; start++) {
        const int sides = outer_sides(tracks->size, tracks->homes[start]);
        Cycle cycle = {.kind = kinds[sides], .first = listed};
        Symmetry round = 0;
        for (int at = start; !is_listed[at];) {
            is_listed[at] = true;
            cycles->places[listed++] = name_of(tracks->size, tracks->homes[at]);
            round = symmetry_compose(round, tracks->rotations[at]);
            at = place_at(tracks, symmetry_move_point(tracks->rotations[at], tracks->homes[at]));
        }
        cycle.count = listed - cycle.first;
        cycle.degrees = sides > 1 || has_pictures ? degrees_of(round, tracks->homes[start]) : 0;
        if (cycle.count < 2 && !cycle.degrees)
            continue;
        cycles->cycles[cycles->cycle_count++] = cycle;
        const int laps = cycle.degrees ? common_multiple(360, cycle.degrees) / cycle.degrees : 1;
        cycles->order = common_multiple(cycles->order, cycle.count * laps);
    }
}

// Returns after how many repeats of the turns a Domino looks solved.
static int domino_repeats(bool has_pictures, const Turn *turns, int count)
{
    Domino once = domino_solved(has_pictures);
    domino_apply(&once, turns, count);
    int repeats = 1;
    for (Domino domino = once; !domino_is_solved(&domino); repeats++)
        domino = domino_compose(&domino, &once);
    return repeats;
}

// Returns after how many repeats of the turns a cube looks solved. That number divides `order`.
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
    PieceTracks tracks = {.size = is_domino ? DOMINO_WIDTH : (int)puzzle};
    list_places(&tracks, is_domino);
    for (int place = 0; place < tracks.count; place++)
        tracks.rotations[place] = rotation_of(tracks.size, tracks.homes[place], turns, count);
    *cycles = (Cycles){.order = 1};
    list_cycles(&tracks, is_domino && has_pictures, cycles);
    cycles->solved_after = is_domino ? domino_repeats(has_pictures, turns, count)
                                     : cube_repeats(tracks.size, cycles->order, turns, count);
}
