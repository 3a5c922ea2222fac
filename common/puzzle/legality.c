// Checks whether a cube is legal, and names what is wrong with it.
//
// Of the 720 ways to give the colours home faces, the one that makes the most real pieces is taken.
// The cube is then legal if each piece is there once, the corners' twists add up to whole turns,
// and on a 3x3x3 the edges' flips do too and corners and edges have the same parity. Every turn
// keeps those invariants, and every state that has them can be solved.
#include "common/puzzle/legality.h"

#include "common/puzzle/permutation.h"
#include "common/puzzle/pieces.h"

#include <stdio.h>
#include <string.h>

enum { SCHEME_COUNT = 720, FAULTS_NAMED_MAX = 6 };

_Static_assert((int)ERROR_STICKERS_MAX >= (int)STICKERS_MAX, "an error can mark every sticker");

static const char *const PIECE_NAMES[ORBIT_COUNT] = {"corner", "edge wing", "centre", "edge",
                                                     "centre"};

typedef struct {
    const Cube *given;
    const ColourNames *names;
    Cube by_face; // each colour renamed after its home face
    int faults;
    bool at_fault[STICKERS_MAX];
    Error *error;
} LegalityCheck;

StickerName sticker_name(int size, int sticker)
{
    StickerName name;
    snprintf(name.text, sizeof name.text, "%c%u", FACE_LETTERS[sticker_face(size, sticker)],
             (uint8_t)(sticker % (size * size) + 1));
    return name;
}

static int count_real_pieces(const Cube *by_face)
{
    int real = 0;
    for (OrbitKind kind = ORBIT_CORNERS; kind < ORBIT_COUNT; kind++) {
        const int slots = kind == ORBIT_CENTRES ? 0 : orbit_of(by_face->size, kind)->slots;
        const Arrangement found = slots ? pieces_read(by_face, kind) : (Arrangement){0};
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
        Cube by_face = *cube;
        cube_recolour(&by_face, home);
        const int real = count_real_pieces(&by_face);
        if (real > most) {
            most = real;
            best = by_face;
        }
    }
    return best;
}

// Starts the next fault of the message, or returns false when enough have been named.
static bool begin_fault(LegalityCheck *check)
{
    const int earlier = check->faults++;
    if (earlier == 0)
        error_record(check->error, ERROR_IMPOSSIBLE, "impossible cube: ");
    else if (earlier <= FAULTS_NAMED_MAX)
        error_append(check->error, earlier < FAULTS_NAMED_MAX ? "; " : "; and more");
    return earlier < FAULTS_NAMED_MAX;
}

static void mark_slot(LegalityCheck *check, const Orbit *orbit, int slot)
{
    for (int facet = 0; facet < orbit->facets; facet++)
        check->at_fault[orbit->sticker[slot][facet]] = true;
}

static void append_colour(const LegalityCheck *check, int colour)
{
    if (check->names)
        error_append(check->error, "%s", check->names->name[colour]);
    else
        error_append(check->error, "%c", FACE_LETTERS[colour]);
}

static void append_slot(const LegalityCheck *check, const Orbit *orbit, int slot)
{
    for (int facet = 0; facet < orbit->facets; facet++)
        error_append(check->error, "%s%s", facet ? "-" : "",
                     sticker_name(check->given->size, orbit->sticker[slot][facet]).text);
}

static void append_piece(const LegalityCheck *check, const Orbit *orbit, int slot)
{
    append_slot(check, orbit, slot);
    for (int facet = 0; facet < orbit->facets; facet++) {
        error_append(check->error, facet ? " " : " (");
        append_colour(check, check->given->colour[orbit->sticker[slot][facet]]);
    }
    error_append(check->error, ")");
}

static void check_counts(LegalityCheck *check)
{
    const int size = check->given->size;
    int counts[COLOUR_COUNT] = {0};
    for (int sticker = 0; sticker < sticker_count(size); sticker++)
        counts[check->given->colour[sticker]]++;
    bool said = false;
    for (int colour = 0; colour < COLOUR_COUNT; colour++) {
        if (counts[colour] == size * size)
            continue;
        if (!said && begin_fault(check))
            error_append(check->error, "each colour needs %d stickers, but ", size * size);
        else
            error_append(check->error, ", ");
        append_colour(check, colour);
        error_append(check->error, " has %d", counts[colour]);
        said = true;
    }
}

static void check_centres(LegalityCheck *check, OrbitKind kind)
{
    const Cube *cube = check->given;
    const Orbit *orbit = orbit_of(cube->size, kind);
    for (int colour = 0; colour < COLOUR_COUNT; colour++) {
        int count = 0;
        for (int slot = 0; slot < orbit->slots; slot++)
            count += cube->colour[orbit->sticker[slot][0]] == colour;
        if (count <= orbit->slots / COLOUR_COUNT)
            continue;
        for (int slot = 0; slot < orbit->slots; slot++)
            if (cube->colour[orbit->sticker[slot][0]] == colour)
                mark_slot(check, orbit, slot);
        if (!begin_fault(check))
            continue;
        error_append(check->error, "%d centres are ", count);
        append_colour(check, colour);
        error_append(check->error, ", where a cube has %d:", orbit->slots / COLOUR_COUNT);
        for (int slot = 0; slot < orbit->slots; slot++)
            if (cube->colour[orbit->sticker[slot][0]] == colour)
                error_append(check->error, " %s",
                             sticker_name(cube->size, orbit->sticker[slot][0]).text);
    }
}

static void check_pieces(LegalityCheck *check, OrbitKind kind)
{
    const Orbit *orbit = orbit_of(check->given->size, kind);
    const Arrangement found = pieces_read(&check->by_face, kind);
    for (int slot = 0; slot < orbit->slots; slot++) {
        const uint8_t piece = found.piece[slot];
        const uint8_t *duplicate = memchr(found.piece, piece, (size_t)slot);
        const bool unreal = piece == PIECE_NONE || (kind == ORBIT_FIXED_CENTRES && piece != slot);
        if (!unreal && !duplicate)
            continue;
        mark_slot(check, orbit, slot);
        if (!unreal)
            mark_slot(check, orbit, (int)(duplicate - found.piece));
        if (!begin_fault(check))
            continue;
        error_append(check->error, "the %s at ", PIECE_NAMES[kind]);
        append_piece(check, orbit, slot);
        if (unreal) {
            error_append(check->error, " does not fit the colours of the other pieces");
            continue;
        }
        error_append(check->error, " is the same piece as the one at ");
        append_slot(check, orbit, (int)(duplicate - found.piece));
        if (kind == ORBIT_WINGS)
            error_append(check->error, ", so one of them is flipped or misread");
    }
}

// Checks the sum of the twists. If it is wrong, any piece could be the twisted one. On a cube that
// is otherwise solved, only those that sit twisted in their home slots are named.
static void check_twist(LegalityCheck *check, OrbitKind kind)
{
    const int size = check->given->size;
    const Orbit *orbit = orbit_of(size, kind);
    const Arrangement found = pieces_read(&check->by_face, kind);
    const int twist = pieces_net_twist(orbit, &found);
    if (twist == 0 || !begin_fault(check))
        return;
    error_append(check->error, "%s in its place; check",
                 kind == ORBIT_EDGES ? "an edge is flipped"
                 : twist == 1        ? "a corner is twisted clockwise"
                                     : "a corner is twisted anticlockwise");
    unsigned suspects = 0;
    for (Symmetry held = 0; held < ROTATION_COUNT; held++) {
        Cube turned = check->by_face;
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
            mark_slot(check, orbit, slot);
            error_append(check->error, " ");
            append_slot(check, orbit, slot);
        }
}

static void check_parity(LegalityCheck *check)
{
    const int edge_count = orbit_of(check->given->size, ORBIT_EDGES)->slots;
    const Arrangement corners = pieces_read(&check->by_face, ORBIT_CORNERS);
    const Arrangement edges = pieces_read(&check->by_face, ORBIT_EDGES);
    if (edge_count &&
        permutation_parity(corners.piece, 8) != permutation_parity(edges.piece, edge_count) &&
        begin_fault(check))
        error_append(check->error, "two edges or two corners are swapped");
}

static bool inspect(const Cube *cube, const ColourNames *names, Cube *by_face, Error *error)
{
    LegalityCheck check = {
        .given = cube, .names = names, .by_face = with_best_scheme(cube), .error = error};
    check_counts(&check);
    check_centres(&check, ORBIT_CENTRES);
    for (OrbitKind kind = ORBIT_CORNERS; kind < ORBIT_COUNT; kind++)
        if (kind != ORBIT_CENTRES)
            check_pieces(&check, kind);
    if (check.faults == 0) {
        check_twist(&check, ORBIT_CORNERS);
        check_twist(&check, ORBIT_EDGES);
        check_parity(&check);
    }
    if (check.faults > 0)
        memcpy(error->stickers, check.at_fault, sizeof check.at_fault);
    else if (by_face)
        *by_face = check.by_face;
    return check.faults == 0;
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
