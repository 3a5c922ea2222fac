// The two methods for the Domino: their measures of progress, and their sequences.
//
// The sequences are those on Jaap Scherphuis's page about the Domino, where the second method is
// Stefan Pochmann's. The purposes say what each sequence really does, which in two places is not
// what that page prints.
#include "solver/tutor/methods.h"

#include <stddef.h>

enum { TOP, BOTTOM };
enum {
    PER_LAYER = 4, // corners, or edges
    BROKEN = -1, // the progress of a position in which an earlier phase's work is undone
};

// Counts a layer's corners, or edges, that are right if the layer is turned by `quarters`.
static int count_at_home(const Domino *domino, int layer, bool corners, int quarters)
{
    const Symmetry turned = symmetry_about(FACE_U, quarters);
    int count = 0;
    for (int slot = layer * DOMINO_LAYER; slot < (layer + 1) * DOMINO_LAYER; slot++)
        count += slot % DOMINO_LAYER != DOMINO_CENTRE && domino_is_corner(slot) == corners &&
                 domino_move_slot(turned, domino->piece[slot]) == slot;
    return count;
}

// Returns by how many quarters a layer's corners, or edges, are turned, or -1 if out of order.
static int turn_of(const Domino *domino, int layer, bool corners)
{
    int quarters = 3;
    while (quarters >= 0 && count_at_home(domino, layer, corners, quarters) < PER_LAYER)
        quarters--;
    return quarters;
}

int tutor_layer_turn(const Domino *upright, int layer)
{
    return turn_of(upright, layer, true);
}

static bool is_layer_done(const Domino *domino, int layer)
{
    const int quarters = turn_of(domino, layer, true);
    return quarters >= 0 && quarters == turn_of(domino, layer, false);
}

static int top_corners_in_order(const Domino *domino)
{
    static const uint8_t slots[PER_LAYER] = {6, 8, 2, 0}; // UFL, UFR, UBR and UBL
    int count = 0;
    while (count < PER_LAYER && domino->piece[slots[count]] == slots[count])
        count++;
    return count;
}

static int all_corners(const Domino *domino)
{
    return turn_of(domino, TOP, true) >= 0 && turn_of(domino, BOTTOM, true) >= 0;
}

static int edges_in_top_layer(const Domino *domino)
{
    int count = 0;
    for (int slot = 1; slot < DOMINO_LAYER; slot += 2)
        count += domino->piece[slot] < DOMINO_LAYER;
    return all_corners(domino) ? count : BROKEN;
}

static int bottom_layer(const Domino *domino)
{
    return all_corners(domino) && is_layer_done(domino, BOTTOM);
}

static int both_layers(const Domino *domino)
{
    return is_layer_done(domino, TOP) && is_layer_done(domino, BOTTOM);
}

// Centres that are each a half turn out are nearer than two that are each a quarter.
static int centres(const Domino *domino)
{
    if (!both_layers(domino))
        return BROKEN;
    const int top = domino_spin(domino, TOP) - turn_of(domino, TOP, true);
    const int bottom = domino_spin(domino, BOTTOM) - turn_of(domino, BOTTOM, true);
    return top % 2 ? 0 : 1 + (top == 0) + (bottom == 0);
}

static int bottom_edges(const Domino *domino)
{
    return count_at_home(domino, BOTTOM, false, 0);
}

static int bottom_corners(const Domino *domino)
{
    const int quarters = turn_of(domino, BOTTOM, false);
    return quarters < 0 ? BROKEN : count_at_home(domino, BOTTOM, true, quarters);
}

static const TutorSequence TOP_CORNERS[] = {
    {"hold it with the 7 at UFL", "", 1 << 0},
    {"bring the 7 up to UFL", "F", 1 << 0},
    {"send the 9 down", "B", 1 << 1},
    {"bring the 9 up from DBR to UFR", "R", 1 << 1},
    {"take the 3 between the bottom layer and the back of the top", "B", 1 << 2},
    {"bring the 1 up from DBL to UBL", "B D B D' B", 1 << 3},
    {0}};

static const TutorSequence BOTTOM_CORNER_SWAPS[] = {
    {"swap the corners DBL and DBR", "R F (D' F D R)2 D'", 0},
    {"swap the corners DFL and DBR", "(F D2 R D)2 R D2 F D'", 0},
    {0}};

static const TutorSequence LAYER_SWAPS[] = {{"swap the edges DL and UR", "R (D2 F)3 R", 0},
                                            {"swap UF with DF, and UR with DR", "(F R)3", 0},
                                            {"swap UF with DF, and UB with DB", "F R L B R L", 0},
                                            {0}};

static const TutorSequence BOTTOM_EDGE_CYCLES[] = {
    {"swap the edges DF and DR", "F U' F U2 R F U2 F R U' F", 0},
    {"swap the edges DF and DB", "(R D2)3", 0},
    {"swap DF with DB, and DL with DR", "F R L B U F R L B D'", 0},
    {"swap DF with DL, and DB with DR", "F B D F R L B R L D' B F", 0},
    {"cycle DL to DF to DR", "F D' (F R D2 R)2 D F", 0},
    {"cycle DL to DB to DR to DF", "R L D F B U F R L B L D2 R D2 R", 0},
    {"cycle DL to DF to DB to DR", "R D F B D F D' F B D' R D2", 0},
    {0}};

static const TutorSequence CENTRE_TURNS[] = {
    {"turn both centres by a quarter", "(R F U2 F R U2 L B) U (B L U2 R F U2 F R) D", 0},
    {"turn the top centre by a half", "(R F U2 R F R U2 R F U)2", 0},
    {"turn it over, and that centre by a half", "x (R F U2 R F R U2 R F U)2", 0},
    {0}};

static const TutorSequence SIDES[] = {{"swap the edges UB and DB", "B", 0},
                                      {"swap the edges UL and DL", "L", 0},
                                      {"swap the edges UR and DR", "R", 0},
                                      {"swap the edges UF and DF", "F", 0},
                                      {0}};

static const TutorSequence CORNER_DROPS[] = {
    {"bring the corner UBL down", "L U L U' L", 0},
    {"bring the corner UBR down", "R U' R U R", 0},
    {"bring the corner UFL down", "L U' L U L", 0},
    {"bring the corner UFR down", "R U R U' R", 0},
    {"swap the corners DFR and DBL", "L U' R U R U' R U L", 0},
    {"swap the corners DFR and DFL", "R U2 U' D R U R U' R U D' U2 R", 0},
    {0}};

static const TutorSequence TOP_CORNER_SWAPS[] = {
    {"swap the corners UFR and UBR", "R U R U' R U' D R U' R U R U' U D'", 0},
    {"swap the corners UFR and UBL", "R U' R U' R U R D' R U R U' R D R", 0},
    {0}};

static const TutorSequence TOP_EDGE_CYCLES[] = {
    {"cycle UF to UB to UL", "r U (R D R U)2 r D", 0},
    {"cycle UB to UF to UL", "r U' (R D' R U')2 r D'", 0},
    {"swap UF with UB, and UL with UR", "M U M U2 M U M", 0},
    {"swap UB with UR, and UF with UL", "M U M F M F U' M", 0},
    {"swap the edges UF and UR", "(R U)2 (R U2)2 R U R U' R", 0},
    {"swap the edges UF and UB", "(R U2)3", 0},
    {"cycle UF to UR to UB to UL", "R U r U r R U R U R r U r U R", 0},
    {"cycle UF to UL to UB to UR", "R U' r U' r R U' R U' R r U' r U' R", 0},
    {"cycle UF to UB to UR to UL", "U r U r R U R U' R r U' r U", 0},
    {0}};

#define CENTRE_PHASE                                                                               \
    {                                                                                              \
        .goal = "the pictures on the centres", .progress = centres, .complete = 3,                 \
        .sequences = CENTRE_TURNS                                                                  \
    }

const TutorMethodSpec TUTOR_METHODS[TUTOR_METHOD_COUNT] = {
    {.name = "corners first",
     .lines_up_with = FACE_D,
     .phase_count = 6,
     .phases = {{.goal = "the top corners",
                 .progress = top_corners_in_order,
                 .complete = PER_LAYER,
                 .setups = SETUP_HOLD | SETUP_BOTTOM,
                 .sequences = TOP_CORNERS},
                {.goal = "the bottom corners",
                 .progress = all_corners,
                 .complete = 1,
                 .setups = SETUP_HOLD | SETUP_BOTTOM,
                 .sequences = BOTTOM_CORNER_SWAPS},
                {.goal = "every edge in its own layer",
                 .progress = edges_in_top_layer,
                 .complete = PER_LAYER,
                 .setups = SETUP_TOP | SETUP_BOTTOM,
                 .sequences = LAYER_SWAPS},
                {.goal = "the bottom edges",
                 .progress = bottom_layer,
                 .complete = 1,
                 .setups = SETUP_HOLD,
                 .sequences = BOTTOM_EDGE_CYCLES},
                {.goal = "the top edges",
                 .progress = both_layers,
                 .complete = 1,
                 .setups = SETUP_HOLD,
                 .sequences = BOTTOM_EDGE_CYCLES,
                 .turns_over = true},
                CENTRE_PHASE}},
    {.name = "layer by layer",
     .lines_up_with = FACE_U,
     .phase_count = 5,
     .phases = {{.goal = "the bottom edges",
                 .progress = bottom_edges,
                 .complete = PER_LAYER,
                 .setups = SETUP_TOP,
                 .sequences = SIDES},
                {.goal = "the bottom corners",
                 .progress = bottom_corners,
                 .complete = PER_LAYER,
                 .setups = SETUP_HOLD | SETUP_TOP,
                 .sequences = CORNER_DROPS},
                {.goal = "the top corners",
                 .progress = bottom_layer,
                 .complete = 1,
                 .setups = SETUP_TOP,
                 .sequences = TOP_CORNER_SWAPS},
                {.goal = "the top edges",
                 .progress = both_layers,
                 .complete = 1,
                 .setups = SETUP_HOLD,
                 .sequences = TOP_EDGE_CYCLES},
                CENTRE_PHASE}},
};
