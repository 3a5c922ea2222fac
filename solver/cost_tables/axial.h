// Axial moves, and the cost model that gives each of them a price.
//
// An axial move is all that two opposite faces do before the axis changes: R, L2 and (R L') are one
// axial move each. A robot that turns opposite faces at once pays for the slower of them, and one
// that needs time between two axes pays that once. So a cost for each axial move covers both.
#pragma once

#include "solver/search/path.h"

// Axial move 16 a + 4 n + p turns the R, U or F face of axis a by p quarters, and the opposite face
// by n. Numbers 0, 16 and 32 turn nothing, and are not used.
enum { AXIAL_PER_AXIS = 16, AXIAL_COUNT = AXIS_COUNT * AXIAL_PER_AXIS };

// A set of axial moves: bit n is axial move n.
typedef uint64_t AxialMask;

#define AXIAL_ALL UINT64_C(0xfffefffefffe)
#define AXIAL_DOMINO UINT64_C(0x0504fffe0504) // those of phase 5

enum { AXIAL_COST_MAX = 15 };

// A cost model. An axial move that is not to be made costs 0. Each costs as much as its inverse.
typedef struct {
    uint8_t of[AXIAL_COUNT];
} AxialCosts;

// Returns the axis of an axial move.
static inline int axial_axis(int axial)
{
    return axial / AXIAL_PER_AXIS;
}
// Returns the axial moves about one axis. There are none about AXIS_COUNT.
static inline AxialMask axial_about(int axis)
{
    return UINT64_C(0xffff) << AXIAL_PER_AXIS * axis & AXIAL_ALL;
}
// Appends an axial move's one or two moves to a path.
void axial_append(int axial, MovePath *path);
// Returns the axial move that undoes this one.
int axial_inverse(int axial);
// Returns the axial move that a symmetry turns this one into.
int axial_conjugate(int axial, Symmetry symmetry);
// Returns the least cost that is not 0.
int axial_cheapest(const AxialCosts *costs);
