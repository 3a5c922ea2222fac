// Inverses and pre-moves of a 3x3x3, and its conversion to and from a node.
#include "solver/coordinates/cubies.h"

#include "solver/pruning_tables/stage3/phase5.h"

#include <pthread.h>
#include <string.h>

enum { CORNERS = 8, EDGES = 12, CORNER_TWISTS = 3, EDGE_TWISTS = 2 };

// A solved cube after each outer move. Constant once it has been filled.
static Cubies turned[MOVE_COUNT];

static void fill_turned(void)
{
    for (MoveMask moves = MOVES_OUTER; moves; moves &= moves - 1) {
        Cube cube = cube_solved(3);
        cube_turn(&cube, move_to_turn(__builtin_ctz(moves)));
        turned[__builtin_ctz(moves)] =
            (Cubies){pieces_read(&cube, ORBIT_CORNERS), pieces_read(&cube, ORBIT_EDGES)};
    }
}

static inline Arrangement inverse_of(const Arrangement *arrangement, int slots, int twists)
{
    Arrangement inverse = {0};
    for (uint8_t slot = 0; slot < slots; slot++) {
        const int piece = arrangement->piece[slot];
        inverse.piece[piece] = slot;
        inverse.twist[piece] = (uint8_t)((twists - arrangement->twist[slot]) % twists);
    }
    return inverse;
}

Cubies cubies_inverse(const Cubies *cubies)
{
    return (Cubies){inverse_of(&cubies->corners, CORNERS, CORNER_TWISTS),
                    inverse_of(&cubies->edges, EDGES, EDGE_TWISTS)};
}

static inline void put_first(const Arrangement *first, Arrangement *both, int slots, int twists)
{
    for (int slot = 0; slot < slots; slot++) {
        const int piece = both->piece[slot];
        both->piece[slot] = first->piece[piece];
        both->twist[slot] = (uint8_t)((first->twist[piece] + both->twist[slot]) % twists);
    }
}

Cubies cubies_with_premoves(const Cubies *cubies, const MovePath *premoves)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_turned);
    Cubies both = *cubies;
    for (int i = premoves->length - 1; i >= 0; i--) {
        const Cubies *first = &turned[premoves->moves[i]];
        put_first(&first->corners, &both.corners, CORNERS, CORNER_TWISTS);
        put_first(&first->edges, &both.edges, EDGES, EDGE_TWISTS);
    }
    return both;
}

Node cubies_node(const OrientationTable *table, const Cubies *cubies)
{
    Node root = orientation_node(table, &cubies->corners, &cubies->edges);
    root.pieces = phase5_lanes(&cubies->corners, &cubies->edges);
    memcpy(root.lanes.at, cubies->corners.twist, CORNERS);
    memcpy(root.lanes.at + PHASE5_EDGE_LANE, cubies->edges.twist, EDGES);
    return root;
}

Cubies cubies_of_node(const Node *root)
{
    Cubies cubies = {0};
    memcpy(cubies.corners.piece, root->pieces.at, CORNERS);
    memcpy(cubies.corners.twist, root->lanes.at, CORNERS);
    memcpy(cubies.edges.piece, root->pieces.at + PHASE5_EDGE_LANE, EDGES);
    memcpy(cubies.edges.twist, root->lanes.at + PHASE5_EDGE_LANE, EDGES);
    return cubies;
}
