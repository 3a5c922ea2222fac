// Works out the colour scheme that fits a cube best, then names what does not fit it.
#include "common/puzzle/legality.h"

#include "common/puzzle/permutation.h"
#include "common/puzzle/pieces.h"

#include <stdio.h>
#include <string.h>

enum { SCHEME_COUNT = 720, FAULTS_NAMED_MAX = 6 };

static const char *const PIECE_NAMES[ORBIT_COUNT] = {"corner", "edge wing", "centre", "edge",
                                                     "centre"};

typedef struct {
    const Cube *given;
    const ColourNames *names;
    Cube homed; // each colour renamed after its home face
    int faults;
    Error *error;
} Inspection;

StickerName sticker_name(int size, int sticker)
{
    StickerName name;
    snprintf(name.text, sizeof name.text, "%c%u", FACE_LETTERS[sticker_face(size, sticker)],
             (uint8_t)(sticker % (size * size) + 1));
    return name;
}

static int count_real_pieces(const Cube *homed)
{
    int real = 0;
    for (OrbitKind kind = ORBIT_CORNERS; kind < ORBIT_COUNT; kind++) {
        const int slots = kind == ORBIT_CENTRES ? 0 : orbit_of(homed->size, kind)->slots;
        const Arrangement found = slots ? pieces_read(homed, kind) : (Arrangement){0};
        unsigned seen = 0;
        for (int slot = 0; slot < slots; slot++)
            if (found.piece[slot] != PIECE_NONE &&
                (kind != ORBIT_FIXED_CENTRES || found.piece[slot] == slot))
                seen |= 1U << found.piece[slot];
        real += __builtin_popcount(seen);
    }
    return real;
}

static Cube with_best_scheme(const Cube *cube)
{
    const Cube solved = cube_solved(cube->size);
    const int all = count_real_pieces(&solved);
    Cube best = *cube;
    int most = -1;
    for (uint32_t scheme = 0; scheme < SCHEME_COUNT && most < all; scheme++) {
        uint8_t home[COLOUR_COUNT];
        permutation_unrank(scheme, home, COLOUR_COUNT);
        Cube homed = *cube;
        cube_recolour(&homed, home);
        const int real = count_real_pieces(&homed);
        if (real > most) {
            most = real;
            best = homed;
        }
    }
    return best;
}

// Starts the next fault of the message, or returns false when enough have been named.
static bool begin_fault(Inspection *inspection)
{
    const int earlier = inspection->faults++;
    if (earlier == 0)
        error_record(inspection->error, ERROR_IMPOSSIBLE, "impossible cube: ");
    else if (earlier <= FAULTS_NAMED_MAX)
        error_append(inspection->error, earlier < FAULTS_NAMED_MAX ? "; " : "; and more");
    return earlier < FAULTS_NAMED_MAX;
}

static void say_colour(const Inspection *inspection, int colour)
{
    if (inspection->names)
        error_append(inspection->error, "%s", inspection->names->name[colour]);
    else
        error_append(inspection->error, "%c", FACE_LETTERS[colour]);
}

static void say_slot(const Inspection *inspection, const Orbit *orbit, int slot)
{
    for (int facet = 0; facet < orbit->facets; facet++)
        error_append(inspection->error, "%s%s", facet ? "-" : "",
                     sticker_name(inspection->given->size, orbit->sticker[slot][facet]).text);
}

static void say_piece(const Inspection *inspection, const Orbit *orbit, int slot)
{
    say_slot(inspection, orbit, slot);
    for (int facet = 0; facet < orbit->facets; facet++) {
        error_append(inspection->error, facet ? " " : " (");
        say_colour(inspection, inspection->given->colour[orbit->sticker[slot][facet]]);
    }
    error_append(inspection->error, ")");
}

static void check_counts(Inspection *inspection)
{
    const int size = inspection->given->size;
    int counts[COLOUR_COUNT] = {0};
    for (int sticker = 0; sticker < sticker_count(size); sticker++)
        counts[inspection->given->colour[sticker]]++;
    bool said = false;
    for (int colour = 0; colour < COLOUR_COUNT; colour++) {
        if (counts[colour] == size * size)
            continue;
        if (!said && begin_fault(inspection))
            error_append(inspection->error, "each colour needs %d stickers, but ", size * size);
        else
            error_append(inspection->error, ", ");
        say_colour(inspection, colour);
        error_append(inspection->error, " has %d", counts[colour]);
        said = true;
    }
}

static void check_centres(Inspection *inspection, OrbitKind kind)
{
    const Cube *cube = inspection->given;
    const Orbit *orbit = orbit_of(cube->size, kind);
    for (int colour = 0; colour < COLOUR_COUNT; colour++) {
        int count = 0;
        for (int slot = 0; slot < orbit->slots; slot++)
            count += cube->colour[orbit->sticker[slot][0]] == colour;
        if (count <= orbit->slots / COLOUR_COUNT || !begin_fault(inspection))
            continue;
        error_append(inspection->error, "%d centres are ", count);
        say_colour(inspection, colour);
        error_append(inspection->error, ", where a cube has %d:", orbit->slots / COLOUR_COUNT);
        for (int slot = 0; slot < orbit->slots; slot++)
            if (cube->colour[orbit->sticker[slot][0]] == colour)
                error_append(inspection->error, " %s",
                             sticker_name(cube->size, orbit->sticker[slot][0]).text);
    }
}

static void check_pieces(Inspection *inspection, OrbitKind kind)
{
    const Orbit *orbit = orbit_of(inspection->given->size, kind);
    const Arrangement found = pieces_read(&inspection->homed, kind);
    for (int slot = 0; slot < orbit->slots; slot++) {
        const uint8_t piece = found.piece[slot];
        const uint8_t *twin = memchr(found.piece, piece, (size_t)slot);
        const bool unreal = piece == PIECE_NONE || (kind == ORBIT_FIXED_CENTRES && piece != slot);
        if ((!unreal && !twin) || !begin_fault(inspection))
            continue;
        error_append(inspection->error, "the %s at ", PIECE_NAMES[kind]);
        say_piece(inspection, orbit, slot);
        if (unreal) {
            error_append(inspection->error, " does not fit the colours of the other pieces");
            continue;
        }
        error_append(inspection->error, " is the same piece as the one at ");
        say_slot(inspection, orbit, (int)(twin - found.piece));
        if (kind == ORBIT_WINGS)
            error_append(inspection->error, ", so one of them is flipped or misread");
    }
}

// Any piece could be the twisted one. On a cube that is nearly solved, those that sit at home but
// turned are the likely ones.
static void check_twist(Inspection *inspection, OrbitKind kind)
{
    const int size = inspection->given->size;
    const Orbit *orbit = orbit_of(size, kind);
    const Arrangement found = pieces_read(&inspection->homed, kind);
    const int twist = pieces_net_twist(orbit, &found);
    if (twist == 0 || !begin_fault(inspection))
        return;
    error_append(inspection->error, "%s in its place; check",
                 kind == ORBIT_EDGES ? "an edge is flipped"
                 : twist == 1        ? "a corner is twisted clockwise"
                                     : "a corner is twisted anticlockwise");
    unsigned suspects = 0;
    for (Symmetry held = 0; held < ROTATION_COUNT; held++) {
        Cube turned = inspection->homed;
        cube_rotate(&turned, held);
        const Arrangement seen = pieces_read(&turned, kind);
        unsigned twisted = 0;
        int at_home = 0;
        for (int slot = 0; slot < orbit->slots; slot++) {
            const int first = symmetry_move_sticker(held, size, orbit->sticker[slot][0]);
            for (int place = 0; place < orbit->slots; place++)
                if (memchr(orbit->sticker[place], first, (size_t)orbit->facets)) {
                    at_home += seen.piece[place] == place;
                    twisted |= (unsigned)(seen.twist[place] != 0) << slot;
                }
        }
        suspects = at_home == orbit->slots ? twisted : suspects;
    }
    for (int slot = 0; slot < orbit->slots; slot++)
        if (!suspects || suspects >> slot & 1) {
            error_append(inspection->error, " ");
            say_slot(inspection, orbit, slot);
        }
}

static void check_parity(Inspection *inspection)
{
    const int edge_count = orbit_of(inspection->given->size, ORBIT_EDGES)->slots;
    const Arrangement corners = pieces_read(&inspection->homed, ORBIT_CORNERS);
    const Arrangement edges = pieces_read(&inspection->homed, ORBIT_EDGES);
    if (edge_count &&
        permutation_parity(corners.piece, 8) != permutation_parity(edges.piece, edge_count) &&
        begin_fault(inspection))
        error_append(inspection->error, "two edges or two corners are swapped");
}

static bool inspect(const Cube *cube, const ColourNames *names, Cube *homed, Error *error)
{
    Inspection inspection = {cube, names, with_best_scheme(cube), 0, error};
    check_counts(&inspection);
    check_centres(&inspection, ORBIT_CENTRES);
    for (OrbitKind kind = ORBIT_CORNERS; kind < ORBIT_COUNT; kind++)
        if (kind != ORBIT_CENTRES)
            check_pieces(&inspection, kind);
    if (inspection.faults == 0) {
        check_twist(&inspection, ORBIT_CORNERS);
        check_twist(&inspection, ORBIT_EDGES);
        check_parity(&inspection);
    }
    if (homed && inspection.faults == 0)
        *homed = inspection.homed;
    return inspection.faults == 0;
}

bool legality_check(const Cube *cube, const ColourNames *names, Error *error)
{
    return inspect(cube, names, NULL, error);
}

bool legality_name_colours_by_face(Cube *cube, Error *error)
{
    return inspect(cube, NULL, cube, error);
}

bool legality_has_real_corners(const Cube *cube)
{
    const Orbit *corners = orbit_of(cube->size, ORBIT_CORNERS);
    unsigned beside[COLOUR_COUNT] = {0};
    for (int slot = 0; slot < corners->slots; slot++)
        for (int facet = 0; facet < 3; facet++)
            beside[cube->colour[corners->sticker[slot][facet]]] |=
                1U << cube->colour[corners->sticker[slot][(facet + 1) % 3]];
    for (int colour = 0; colour < COLOUR_COUNT; colour++)
        if (__builtin_popcount(beside[colour]) != 4 || beside[colour] >> colour & 1)
            return false;
    return true;
}
