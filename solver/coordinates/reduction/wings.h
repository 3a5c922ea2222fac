// The 24 wing slots as twelve edges, each with a high and a low slot. The moves of phases 2 and 3
// never take a wing from a high slot to a low one.
#pragma once

#include "solver/coordinates/move_set.h"

enum { EDGE_COUNT = 12 };

typedef struct {
    uint32_t high; // slots, as bits
    uint8_t edge[ORBIT_SLOTS_MAX]; // edges 0 to 3 run along x
    uint8_t high_slot[EDGE_COUNT];
    uint8_t low_slot[EDGE_COUNT];
} WingSlots;

const WingSlots *wing_slots(void);

// Sets partner[e] to the edge whose low slot holds the mate of the wing in e's high slot. False
// unless the moves of phases 2 and 3 can pair these wings with an even number of edges flipped.
bool wings_match(const Arrangement *wings, uint8_t partner[EDGE_COUNT]);
// 1 if pairing the wings where the high ones lie would leave two edges swapped.
int wings_swap_parity(const Arrangement *wings, const Arrangement *corners);
