// Slots, the places that pieces can be in: where moves and symmetries take them, and how a set of
// slots is numbered. The move tables of all coordinates are derived from these maps.
#pragma once

#include "solver/coordinates/move_set.h"

// Where each slot of one orbit goes, and each of the slot's facets.
typedef struct {
    uint8_t slot[ORBIT_SLOTS_MAX];
    uint8_t facet[ORBIT_SLOTS_MAX][3];
} SlotMap;

// Returns what a move does to one orbit of a cube of this size.
SlotMap slot_map_of_move(int size, OrbitKind kind, int move);
// Returns what a symmetry does to one orbit of a cube of this size.
SlotMap slot_map_of_symmetry(int size, OrbitKind kind, Symmetry symmetry);
// Returns where the map takes a set of slots. Both sets are bit masks.
uint32_t slot_map_move_set(const SlotMap *map, uint32_t slots);

// Returns the rank of a bit mask among the masks with as many bits set, in rising order. This is
// the combinatorial number system.
uint32_t subset_rank(uint32_t subset);
// Returns the bit mask that has this rank among those with `members` bits set.
uint32_t subset_unrank(uint32_t rank, int members);
