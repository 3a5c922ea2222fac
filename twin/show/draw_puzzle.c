// Cubelets with stickers or pips, round a core.
#include "twin/show/shading.h"
#include "twin/camera/scene.h"

#include <stdlib.h>

static const double BEVEL = 0.09;
static const FloatRgb PLASTIC = {{20, 20, 24}};
static const FloatRgb IVORY = {{232, 228, 216}};
static const FloatRgb STEEL = {{150, 158, 172}};

static CubeletKind kind_of(const Cubelets *cubelets, const Cubelet *cubelet)
{
    int outer = 0;
    for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++)
        outer += abs(cubelet->home.at[axis]) == cubelets->size - 1;
    return (CubeletKind)outer;
}

bool puzzle_has_kind(const ShownPuzzle *exhibit, CubeletKind kind)
{
    return kind == KIND_CORE || kind == KIND_CORNERS || exhibit->cubelets.size > 2;
}

static void draw_core(Canvas *stage, const ShownPuzzle *exhibit)
{
    const double reach = exhibit->cubelets.size - 1.2;
    for (Axis long_axis = AXIS_X; long_axis <= AXIS_COUNT; long_axis++) {
        Box box = {0};
        for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++)
            box.half[axis].at[axis] = long_axis == AXIS_COUNT ? 0.3 * reach
                                      : axis == long_axis     ? reach
                                                              : 0.12 * reach;
        if (exhibit->is_domino && long_axis == AXIS_Y)
            box.half[AXIS_Y].at[AXIS_Y] = 1;
        stage_draw_box(stage, &box, 0.04 * reach, STEEL, NULL);
    }
}

// On a picture Domino, the centre's middle pip points at the 2.
static void draw_pips(Canvas *stage, const ShownPuzzle *exhibit, const Box *box, int piece)
{
    // As bits of a grid of 3 by 3, row by row.
    static const unsigned patterns[] = {0, 0020, 0104, 0124, 0505, 0525, 0555, 0575, 0757, 0777};
    const Face side = piece < DOMINO_LAYER ? FACE_U : FACE_D;
    const bool points = exhibit->has_pictures && piece % DOMINO_LAYER == DOMINO_CENTRE;
    const Tile face = box_side(box, side, side == FACE_U ? PLASTIC : IVORY);
    const unsigned pattern = points ? 0222 : patterns[exhibit->pips[piece]];
    for (int place = 0; place < DOMINO_LAYER; place++) {
        const int row = place / DOMINO_WIDTH - 1;
        const double scale = points && row < 0 ? 0.26 : 0.18;
        Tile pip = {vector_add_scaled(face.centre, 0.01 * face_side(side), box->half[AXIS_Y]),
                    vector_scale(scale, face.across),
                    vector_scale(scale, face.along),
                    face.body,
                    NULL,
                    true};
        pip.centre = vector_add_scaled(pip.centre, 0.52 * (place % DOMINO_WIDTH - 1), box->half[AXIS_X]);
        pip.centre = vector_add_scaled(pip.centre, 0.52 * row, box->half[AXIS_Z]);
        if (pattern >> place & 1)
            stage_draw_tile(stage, pip);
    }
}

static void draw_cubelet(Canvas *stage, const ShownPuzzle *exhibit, const Box *box, int index)
{
    if (exhibit->is_domino) {
        stage_draw_box(stage, box, BEVEL, index < DOMINO_LAYER ? IVORY : PLASTIC, NULL);
        draw_pips(stage, exhibit, box, index);
        return;
    }
    FloatRgb paints[FACE_COUNT];
    const FloatRgb *stickers[FACE_COUNT] = {0};
    for (Face side = FACE_U; side < FACE_COUNT; side++) {
        const int colour = exhibit->cubelets.items[index].paint[side];
        for (int i = 0; i < 3 && colour != UNPAINTED; i++)
            paints[side].at[i] = CUBE_STANDARD_RGB[colour][i];
        stickers[side] = colour != UNPAINTED ? &paints[side] : NULL;
    }
    stage_draw_box(stage, box, BEVEL, PLASTIC, stickers);
}

void puzzle_draw(Canvas *stage, const ShownPuzzle *exhibit, const Posture *posture)
{
    const Cubelets *cubelets = &exhibit->cubelets;
    const int last_kind = KIND_CORNERS - posture->missing;
    if (posture->missing || posture->away > 0)
        draw_core(stage, exhibit);
    for (int i = 0; i < cubelets->count; i++) {
        const Cubelet *cubelet = &cubelets->items[i];
        const int kind = (int)kind_of(cubelets, cubelet);
        Box box = scene_cubelet_box(cubelet);
        box.centre.at[AXIS_Y] /= exhibit->is_domino ? 2 : 1;
        box.centre = vector_add_scaled(box.centre, kind == last_kind ? posture->away : 0, box.centre);
        box = box_rotate(box, posture->axis,
                         posture->turned[cubelet_layer(cubelets, cubelet, posture->axis)]);
        box.centre.at[AXIS_Y] += posture->lift;
        if (kind <= last_kind)
            draw_cubelet(stage, exhibit, &box, i);
    }
}
