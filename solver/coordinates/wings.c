// The high and low wing slots, and the parities of the wings.
#include "solver/coordinates/wings.h"

#include "common/puzzle/permutation.h"

#include <pthread.h>

static WingSlots slots; // constant once made

// The high slots are all those to which the moves of phases 2 and 3 can take slot 0.
static void find_slots(void)
{
    slots.high = 1;
    for (uint32_t before = 0; before != slots.high;) {
        before = slots.high;
        for (MoveMask moves = MOVES_PAIRING; moves; moves &= moves - 1) {
            const SlotMap map = slot_map_of_move(4, ORBIT_WINGS, __builtin_ctz(moves));
            slots.high |= slot_map_move_set(&map, slots.high);
        }
    }
    const Orbit *orbit = orbit_of(4, ORBIT_WINGS);
    uint8_t count = 0;
    for (int along = AXIS_X; along < AXIS_COUNT; along++) {
        // An edge's two slots are mirror images across the plane that it pierces.
        for (uint8_t slot = 0; slot < orbit->slots; slot++) {
            Point point = sticker_point(4, orbit->sticker[slot][0]);
            if (!(slots.high >> slot & 1) || point.at[along] * point.at[along] != 1)
                continue;
            point.at[along] = -point.at[along];
            uint8_t mate = 0;
            while (orbit->sticker[mate][1] != sticker_at(4, point))
                mate++;
            slots.edge[slot] = slots.edge[mate] = count;
            slots.high_slot[count] = slot;
            slots.low_slot[count++] = mate;
        }
    }
}

const WingSlots *wing_slots(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_slots);
    return &slots;
}

bool wings_match(const Arrangement *wings, uint8_t partner[EDGE_COUNT])
{
    const WingSlots *layout = wing_slots();
    uint8_t low_place[EDGE_COUNT] = {0};
    unsigned seen = 0;
    unsigned flipped = 0;
    for (uint8_t edge = 0; edge < EDGE_COUNT; edge++) {
        const int piece = wings->piece[layout->low_slot[edge]];
        low_place[layout->edge[piece]] = edge;
        seen |= 1U << layout->edge[piece];
        flipped += layout->high >> piece & 1;
    }
    for (int edge = 0; edge < EDGE_COUNT; edge++)
        partner[edge] = low_place[layout->edge[wings->piece[layout->high_slot[edge]]]];
    return seen == (1U << EDGE_COUNT) - 1 && flipped % 2 == 0 &&
           permutation_parity(partner, EDGE_COUNT) == 0;
}

int wings_swap_parity(const Arrangement *wings, const Arrangement *corners)
{
    const WingSlots *layout = wing_slots();
    uint8_t edges[EDGE_COUNT];
    for (int edge = 0; edge < EDGE_COUNT; edge++)
        edges[edge] = layout->edge[wings->piece[layout->high_slot[edge]]];
    return permutation_parity(edges, EDGE_COUNT) ^ permutation_parity(corners->piece, 8);
}
