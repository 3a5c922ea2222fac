// The 4x4x4's 24 wing slots, seen as twelve edges that each have a high and a low slot.
//
// The moves of phases 2 and 3 never take a wing from a high slot to a low one. So they can pair the
// wings only if the wings are separated: of each two that belong together, one is high and one low.
#pragma once

#include "solver/coordinates/slots.h"

enum { EDGE_COUNT = 12 };

typedef struct {
    uint32_t high; // slots, as bits
    uint8_t edge[ORBIT_SLOTS_MAX]; // of each slot; edges 0 to 3 run along x
    uint8_t high_slot[EDGE_COUNT];
    uint8_t low_slot[EDGE_COUNT];
} WingSlots;

// Returns the layout of the wing slots, which lasts as long as the program.
const WingSlots *wing_slots(void);

// Sets partner[e] to the edge whose low slot holds the mate of the wing in e's high slot. Returns
// false unless the moves of phases 2 and 3 can pair these wings with an even number of edges
// flipped (no OLL parity).
bool wings_match(const Arrangement *wings, uint8_t partner[EDGE_COUNT]);
// Returns 1 if pairing the wings where the high ones lie would leave two edges swapped (PLL
// parity), and else 0.
int wings_swap_parity(const Arrangement *wings, const Arrangement *corners);
