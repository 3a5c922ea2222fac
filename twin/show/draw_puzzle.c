// The drawing of a puzzle: cubelets with stickers or pips, round a core.
#include "twin/show/draw_puzzle.h"

#include "twin/camera/scene.h"
#include "twin/show/shading.h"

#include <stdlib.h>

static const double BEVEL = 0.09;
static const FloatRgb PLASTIC = {{20, 20, 24}};
static const FloatRgb IVORY = {{232, 228, 216}};
static const FloatRgb STEEL = {{150, 158, 172}};

static CubeletKind kind_of(const Cubelets *cubelets, const Cubelet *cubelet)
{
    int outer_sides = 0;
    for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++)
        outer_sides += abs(cubelet->home.at[axis]) == cubelets->size - 1;
    return (CubeletKind)outer_sides;
}

static Box cube_box(double half_edge)
{
    Box box = {0};
    for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++)
        box.half[axis].at[axis] = half_edge;
    return box;
}

// The core is three axles through a hub.
static void draw_core(Canvas *canvas, const ShownPuzzle *puzzle)
{
    const double reach = puzzle->cubelets.size - 1.2;
    for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++) {
        Box axle = cube_box(0.12 * reach);
        axle.half[axis].at[axis] = puzzle->is_domino && axis == AXIS_Y ? 1 : reach;
        shading_draw_box(canvas, &axle, 0.04 * reach, STEEL, NULL);
    }
    const Box hub = cube_box(0.3 * reach);
    shading_draw_box(canvas, &hub, 0.04 * reach, STEEL, NULL);
}

// Draws the pips of a Domino's piece. On a picture Domino, a centre has a line of three instead,
// whose large end points at the 2.
static void draw_pips(Canvas *canvas, const ShownPuzzle *puzzle, const Box *box, int piece)
{
    // For each number of pips, a grid of 3 by 3 as bits: an octal digit is a row.
    static const unsigned patterns[] = {0, 0020, 0104, 0124, 0505, 0525, 0555, 0575, 0757, 0777};
    const Face side = piece < DOMINO_LAYER ? FACE_U : FACE_D;
    const bool is_pointer = puzzle->has_pictures && piece % DOMINO_LAYER == DOMINO_CENTRE;
    const Tile face = box_side(box, side, side == FACE_U ? PLASTIC : IVORY);
    const unsigned pattern = is_pointer ? 0222 : patterns[puzzle->pips[piece]];
    for (int place = 0; place < DOMINO_LAYER; place++) {
        const int row = place / DOMINO_WIDTH - 1;
        const double scale = is_pointer && row < 0 ? 0.26 : 0.18;
        Tile pip = {.centre =
                        vector_add_scaled(face.centre, 0.01 * face_side(side), box->half[AXIS_Y]),
                    .across = vector_scale(scale, face.across),
                    .along = vector_scale(scale, face.along),
                    .body = face.body,
                    .is_round = true};
        pip.centre =
            vector_add_scaled(pip.centre, 0.52 * (place % DOMINO_WIDTH - 1), box->half[AXIS_X]);
        pip.centre = vector_add_scaled(pip.centre, 0.52 * row, box->half[AXIS_Z]);
        if (pattern >> place & 1)
            shading_draw_tile(canvas, pip);
    }
}

static void draw_cubelet(Canvas *canvas, const ShownPuzzle *puzzle, const Box *box, int index)
{
    if (puzzle->is_domino) {
        shading_draw_box(canvas, box, BEVEL, index < DOMINO_LAYER ? IVORY : PLASTIC, NULL);
        draw_pips(canvas, puzzle, box, index);
        return;
    }
    FloatRgb colours[FACE_COUNT];
    const FloatRgb *stickers[FACE_COUNT] = {0};
    for (Face side = FACE_U; side < FACE_COUNT; side++) {
        const int colour = puzzle->cubelets.items[index].paint[side];
        if (colour == UNPAINTED)
            continue;
        for (int i = 0; i < 3; i++)
            colours[side].at[i] = CUBE_STANDARD_RGB[colour][i];
        stickers[side] = &colours[side];
    }
    shading_draw_box(canvas, box, BEVEL, PLASTIC, stickers);
}

void draw_puzzle(Canvas *canvas, const ShownPuzzle *puzzle, const PuzzlePose *pose)
{
    const Cubelets *cubelets = &puzzle->cubelets;
    const int last_kind = KIND_CORNERS - pose->missing_kinds;
    if (pose->missing_kinds || pose->explosion > 0)
        draw_core(canvas, puzzle);
    for (int i = 0; i < cubelets->count; i++) {
        const Cubelet *cubelet = &cubelets->items[i];
        const int kind = (int)kind_of(cubelets, cubelet);
        Box box = scene_cubelet_box(cubelet);
        if (puzzle->is_domino) // close the gap of the missing middle layer
            box.centre.at[AXIS_Y] /= 2;
        box.centre =
            vector_add_scaled(box.centre, kind == last_kind ? pose->explosion : 0, box.centre);
        box = scene_turn_with_layers(box, cubelets, cubelet, &pose->angles);
        box.centre.at[AXIS_Y] += pose->lift;
        if (kind <= last_kind)
            draw_cubelet(canvas, puzzle, &box, i);
    }
}
