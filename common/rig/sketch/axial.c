// Shortest paths over the turns of an axis's layers, by the Bellman-Ford algorithm.
#include "common/rig/sketch/axial.h"

// Adds each layer's quarters, modulo 4.
static LayerTurns add(LayerTurns one, LayerTurns other)
{
    enum { LOW_BITS = 0x55, HIGH_BITS = 0xaa };
    return (LayerTurns)(((one & LOW_BITS) + (other & LOW_BITS)) ^ ((one ^ other) & HIGH_BITS));
}

LayerTurns axial_layer_turns(Turn turn, int size)
{
    const int side = face_side(turn.face);
    int turns = 0;
    for (int layer = turn.first; layer <= turn.last; layer++)
        turns |= (side * turn.quarters & 3) << 2 * (side > 0 ? layer - 1 : size - layer);
    return (LayerTurns)turns;
}

// Returns whether the move makes any way quicker.
static bool relax(AxialTable *table, int move)
{
    const SketchCommand *command = &table->sketch->at[move];
    const Axis axis = face_axis(command->turn.face);
    const LayerTurns own = axial_layer_turns(command->turn, table->size);
    int *ms = table->ms[axis];
    bool is_quicker = false;
    for (int from = 0; from < LAYER_TURNS_COUNT; from++) {
        const LayerTurns to = add((LayerTurns)from, own);
        if (ms[from] + command->ms >= ms[to])
            continue;
        ms[to] = ms[from] + command->ms;
        table->last[axis][to] = (uint8_t)move;
        is_quicker = true;
    }
    return is_quicker;
}

void axial_init(AxialTable *table, const SketchCommands *sketch, int size)
{
    table->sketch = sketch;
    table->size = size;
    for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++)
        for (int turns = 0; turns < LAYER_TURNS_COUNT; turns++)
            table->ms[axis][turns] = turns ? AXIAL_NONE : 0;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        EACH_LISTED_MOVE (move, sketch)
            has_changed |= relax(table, move);
    }
}

int axial_ms(const AxialTable *table, Turn turn, int rotation)
{
    const Turn whole = turn_make(turn.face, 1, table->size, rotation);
    return table->ms[face_axis(turn.face)][add(axial_layer_turns(turn, table->size),
                                               axial_layer_turns(whole, table->size))];
}

int axial_moves(const AxialTable *table, Turn turn, uint8_t moves[LAYER_TURNS_COUNT])
{
    int count = 0;
    // Moves about one axis may come in any order, so the way back serves as the way there.
    for (LayerTurns left = axial_layer_turns(turn, table->size); left;) {
        const uint8_t move = table->last[face_axis(turn.face)][left];
        moves[count++] = move;
        left =
            add(left, axial_layer_turns(turn_inverse(table->sketch->at[move].turn), table->size));
    }
    return count;
}
