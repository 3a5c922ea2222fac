// A cube as pieces. An orbit is the set of slots that one kind of piece can reach, and each size of
// cube has some of the orbits.
#pragma once

#include "common/base/maths/random.h"
#include "common/puzzle/cube.h"

enum { ORBIT_SLOTS_MAX = 24, PIECE_NONE = 0xff };

typedef enum {
    ORBIT_CORNERS,
    ORBIT_WINGS, // the paired edge pieces of a 4x4x4; each is left- or right-handed
    ORBIT_CENTRES, // the four alike pieces on each face of a 4x4x4
    ORBIT_EDGES, // of a 3x3x3
    ORBIT_FIXED_CENTRES, // the fixed centres of a 3x3x3
    ORBIT_COUNT,
} OrbitKind;

typedef struct {
    int slots; // 0 if the size has no such pieces
    int facets; // stickers on a piece
    int twists; // ways in which a piece can sit in a slot
    // Slots on U come first, then those on D, F, B, R and L.
    // Corners run clockwise from their U or D sticker, and edges from their U, D, or else F or B
    // sticker. Wings are in the one order that every move keeps.
    uint8_t sticker[ORBIT_SLOTS_MAX][3];
} Orbit;

// A piece is named by its home slot; alike centres all by the first of theirs. With twist t, its
// first facet lies on facet t of the slot.
typedef struct {
    uint8_t piece[ORBIT_SLOTS_MAX];
    uint8_t twist[ORBIT_SLOTS_MAX];
} Arrangement;

// Returns the slots of one kind of piece on a cube of that size. They last as long as the program.
const Orbit *orbit_of(int size, OrbitKind kind);
// Returns the colour, as a home face, that a piece with this twist shows on a facet of its slot.
Face orbit_colour_shown(int size, const Orbit *orbit, int piece, int twist, int facet);

// Returns the pieces of one orbit. Each colour must be named after its home face. A slot that holds
// no real piece gets PIECE_NONE.
Arrangement pieces_read(const Cube *cube, OrbitKind kind);
// Sets the stickers of one orbit to show the arrangement.
void pieces_paint(Cube *cube, OrbitKind kind, const Arrangement *arrangement);
// Returns the sum of the twists, modulo the orbit's number of them. It is 0 on a real cube.
int pieces_net_twist(const Orbit *orbit, const Arrangement *arrangement);
// Returns a random cube. Every legal state is equally likely.
Cube pieces_random_cube(int size, Random *random);
