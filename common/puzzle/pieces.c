// Finds the pieces of each size from the geometry, and reads them off a cube.
#include "common/puzzle/pieces.h"

#include "common/puzzle/permutation.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

// Each size's orbits, and the piece that each combination of colours is. It is constant once made.
static struct {
    Orbit orbit;
    struct {
        uint8_t piece, twist;
    } by_colours[COLOUR_COUNT * COLOUR_COUNT * COLOUR_COUNT];
} catalogue[SIZE_LARGEST + 1][ORBIT_COUNT];

static Point cubie_of(int size, int sticker)
{
    Point point = sticker_point(size, sticker);
    const Face face = sticker_face(size, sticker);
    point.at[face_axis(face)] -= face_side(face);
    return point;
}

// Returns a positive number if, seen from outside, the second face lies clockwise of the first
// around the point.
static int handedness(Face first, Face second, Point point)
{
    const int third = AXIS_X + AXIS_Y + AXIS_Z - (int)face_axis(first) - (int)face_axis(second);
    const int cyclic = (face_axis(first) + 1) % AXIS_COUNT == face_axis(second) ? 1 : -1;
    return -cyclic * face_side(first) * face_side(second) * point.at[third];
}

static void add_cubie(int size, Point cubie)
{
    static const Axis precedence[] = {AXIS_Y, AXIS_Z, AXIS_X};
    uint8_t stickers[3] = {0};
    int facets = 0;
    bool on_middle = false;
    for (int i = 0; i < AXIS_COUNT; i++) {
        Point point = cubie;
        int *height = &point.at[precedence[i]];
        on_middle |= *height == 0;
        if (abs(*height) == size - 1) {
            *height += *height > 0 ? 1 : -1;
            stickers[facets++] = (uint8_t)sticker_at(size, point);
        }
    }
    if (facets > 1 &&
        handedness(sticker_face(size, stickers[0]), sticker_face(size, stickers[1]), cubie) < 0) {
        const uint8_t last = stickers[facets - 1];
        stickers[facets - 1] = stickers[facets - 2];
        stickers[facets - 2] = last;
    }
    OrbitKind kind = ORBIT_CORNERS;
    if (facets == 2)
        kind = on_middle ? ORBIT_EDGES : ORBIT_WINGS;
    else if (facets < 2)
        kind = on_middle ? ORBIT_FIXED_CENTRES : ORBIT_CENTRES;
    Orbit *orbit = &catalogue[size][kind].orbit;
    orbit->facets = facets;
    orbit->twists = kind == ORBIT_WINGS ? 1 : facets;
    memcpy(orbit->sticker[orbit->slots++], stickers, sizeof stickers);
}

static void index_colours(int size, OrbitKind kind)
{
    const Orbit *orbit = &catalogue[size][kind].orbit;
    memset(catalogue[size][kind].by_colours, PIECE_NONE, sizeof catalogue[size][kind].by_colours);
    for (int piece = orbit->slots - 1; piece >= 0; piece--)
        for (int twist = 0; twist < orbit->twists; twist++) {
            unsigned key = 0;
            for (int facet = 0; facet < orbit->facets; facet++)
                key = key * COLOUR_COUNT + orbit_colour_shown(size, orbit, piece, twist, facet);
            catalogue[size][kind].by_colours[key].piece = (uint8_t)piece;
            catalogue[size][kind].by_colours[key].twist = (uint8_t)twist;
        }
}

static void make_catalogue(void)
{
    static const Face order[] = {FACE_U, FACE_D, FACE_F, FACE_B, FACE_R, FACE_L};
    for (int size = SIZE_SMALLEST; size <= SIZE_LARGEST; size++) {
        const int area = size * size;
        for (int i = 0; i < sticker_count(size); i++) {
            const int sticker = (int)order[i / area] * area + i % area;
            bool known = false;
            for (int earlier = 0; earlier < i / area; earlier++)
                known |= sticker_layer(size, sticker, order[earlier]) == 1;
            if (!known)
                add_cubie(size, cubie_of(size, sticker));
        }
        for (OrbitKind kind = ORBIT_CORNERS; kind < ORBIT_COUNT; kind++)
            index_colours(size, kind);
    }
}

const Orbit *orbit_of(int size, OrbitKind kind)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_catalogue);
    return &catalogue[size][kind].orbit;
}

Face orbit_colour_shown(int size, const Orbit *orbit, int piece, int twist, int facet)
{
    return sticker_face(size,
                        orbit->sticker[piece][(facet + orbit->facets - twist) % orbit->facets]);
}

Arrangement pieces_read(const Cube *cube, OrbitKind kind)
{
    const Orbit *orbit = orbit_of(cube->size, kind);
    Arrangement arrangement = {0};
    for (int slot = 0; slot < orbit->slots; slot++) {
        int key = 0;
        for (int facet = 0; facet < orbit->facets; facet++)
            key = key * COLOUR_COUNT + cube->colour[orbit->sticker[slot][facet]];
        arrangement.piece[slot] = catalogue[cube->size][kind].by_colours[key].piece;
        arrangement.twist[slot] = catalogue[cube->size][kind].by_colours[key].twist;
    }
    return arrangement;
}

void pieces_paint(Cube *cube, OrbitKind kind, const Arrangement *arrangement)
{
    const Orbit *orbit = orbit_of(cube->size, kind);
    for (int slot = 0; slot < orbit->slots; slot++)
        for (int facet = 0; facet < orbit->facets; facet++)
            cube->colour[orbit->sticker[slot][facet]] = (uint8_t)orbit_colour_shown(
                cube->size, orbit, arrangement->piece[slot], arrangement->twist[slot], facet);
}

int pieces_net_twist(const Orbit *orbit, const Arrangement *arrangement)
{
    int sum = 0;
    for (int slot = 0; slot < orbit->slots; slot++)
        sum += arrangement->twist[slot];
    return orbit->slots ? sum % orbit->twists : 0;
}

Cube pieces_random_cube(int size, Random *random)
{
    Cube cube = cube_solved(size);
    int corner_parity = 0;
    for (OrbitKind kind = ORBIT_CORNERS; kind < ORBIT_FIXED_CENTRES; kind++) {
        const Orbit *orbit = orbit_of(size, kind);
        if (!orbit->slots)
            continue;
        Arrangement arrangement = {0};
        for (int slot = 0; slot < orbit->slots; slot++)
            arrangement.piece[slot] = (uint8_t)slot;
        do {
            random_shuffle(random, arrangement.piece, orbit->slots);
            for (int slot = 0; slot < orbit->slots; slot++)
                arrangement.twist[slot] = (uint8_t)random_below(random, orbit->twists);
        } while (pieces_net_twist(orbit, &arrangement) != 0 ||
                 (kind == ORBIT_EDGES &&
                  permutation_parity(arrangement.piece, orbit->slots) != corner_parity));
        if (kind == ORBIT_CORNERS)
            corner_parity = permutation_parity(arrangement.piece, orbit->slots);
        pieces_paint(&cube, kind, &arrangement);
    }
    return cube;
}
