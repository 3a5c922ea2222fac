// The quickest way to turn the layers of one axis by any amounts, with a sketch's listed moves
// about that axis. It finds that R2 is R R, that Rw is R 2R, and that x is Rw Lw'.
#pragma once

#include "common/rig/sketch/commands.h"

// How far each layer of an axis turns: two bits for each, counted and seen from the R, U or F side.
typedef uint8_t LayerTurns;

enum {
    LAYER_TURNS_COUNT = 1 << 2 * SIZE_LARGEST,
    AXIAL_NONE = 1 << 28, // the time of what the moves cannot do
};

typedef struct {
    const SketchCommands *sketch;
    int size;
    int ms[AXIS_COUNT][LAYER_TURNS_COUNT];
    uint8_t last[AXIS_COUNT][LAYER_TURNS_COUNT]; // the move that ends the quickest way
} AxialTable;

// Fills the table for a cube of this size. The commands must outlive it. There is nothing to free.
void axial_init(AxialTable *table, const SketchCommands *sketch, int size);
// Returns what a turn does to the layers of its axis.
LayerTurns axial_layer_turns(Turn turn, int size);
// Returns the least time for the turn together with a rotation of the whole cube about the same
// axis, by `rotation` quarters. Returns AXIAL_NONE if the moves cannot do that.
int axial_ms(const AxialTable *table, Turn turn, int rotation);
// Writes the quickest moves that make the turn, which must be possible, and returns how many.
int axial_moves(const AxialTable *table, Turn turn, uint8_t moves[LAYER_TURNS_COUNT]);
