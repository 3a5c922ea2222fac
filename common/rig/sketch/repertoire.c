// Works out which rotations and turns a sketch's listed moves add up to.
#include "common/rig/sketch/repertoire.h"

enum { FACES_NEEDED = 5, WIDE_AXES_NEEDED = 2 };

static bool has_rotation(const Repertoire *repertoire, Symmetry rotation)
{
    return repertoire->rotations >> rotation & 1;
}

static void find_rotations(Repertoire *repertoire)
{
    const int size = repertoire->axial.size;
    repertoire->rotations = 1;
    for (uint32_t before = 0; before != repertoire->rotations;) {
        before = repertoire->rotations;
        for (int i = 0; i < AXIS_COUNT * 3; i++) {
            const Turn turn = turn_make(face_on((Axis)(i / 3), 1), 1, size, 1 + i % 3);
            if (axial_ms(&repertoire->axial, turn, 0) == AXIAL_NONE)
                continue;
            const Symmetry step = symmetry_about(turn.face, turn.quarters);
            for (Symmetry known = 0; known < ROTATION_COUNT; known++)
                if (has_rotation(repertoire, known))
                    repertoire->rotations |= 1U << symmetry_compose(known, step);
        }
    }
}

// Returns whether the moves can make the turn. With `must_return`, the cube must then be able to
// lie as it did before.
static bool can_make(const Repertoire *repertoire, Turn turn, bool must_return)
{
    for (Symmetry held = 0; held < ROTATION_COUNT; held++) {
        if (!has_rotation(repertoire, held))
            continue;
        const Turn moved = turn_conjugate(turn, held);
        for (int rotation = 0; rotation < 4; rotation++)
            if (axial_ms(&repertoire->axial, moved, rotation) < AXIAL_NONE &&
                (!must_return || has_rotation(repertoire, symmetry_about(moved.face, rotation))))
                return true;
    }
    return false;
}

static bool is_complete(const Repertoire *repertoire)
{
    for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++)
        for (int layers = 1; layers < repertoire->axial.size; layers++)
            if (!can_make(repertoire, turn_make(face_on(axis, 1), 1, layers, 1), false))
                return false;
    return true;
}

// Returns how many of Rw, Uw and Fw, after this rotation, the moves can turn by so many quarters.
static int count_wide_turns(const Repertoire *repertoire, Symmetry frame, int quarters)
{
    int count = 0;
    for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++)
        count += can_make(repertoire,
                          turn_conjugate(turn_make(face_on(axis, 1), 1, 2, quarters), frame), true);
    return count;
}

static Symmetry choose_wide_frame(const Repertoire *repertoire)
{
    Symmetry best = 0;
    int most = 0;
    for (Symmetry frame = 0; frame < ROTATION_COUNT; frame++) {
        const int merit =
            4 * count_wide_turns(repertoire, frame, 1) + count_wide_turns(repertoire, frame, 2);
        if (merit > most) {
            most = merit;
            best = frame;
        }
    }
    return best;
}

void repertoire_init(Repertoire *repertoire, const SketchCommands *sketch, int size)
{
    axial_init(&repertoire->axial, sketch, size);
    find_rotations(repertoire);
    repertoire->is_complete = is_complete(repertoire);
    repertoire->wide_frame =
        size == SIZE_4X4X4 && !repertoire->is_complete ? choose_wide_frame(repertoire) : 0;
}

bool repertoire_lacks(const Repertoire *repertoire, Turn turn)
{
    return !repertoire->is_complete && !can_make(repertoire, turn, true);
}

// Adds the faces that cannot make a quarter turn to the error's message, and returns how many.
static int append_missing_faces(const Repertoire *repertoire, Error *error)
{
    int count = 0;
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        if (repertoire_lacks(repertoire, turn_make(face, 1, 1, 1)))
            error_append(error, "%s%c", count++ ? ", " : "", FACE_LETTERS[face]);
    return count;
}

bool repertoire_check(const Repertoire *repertoire, Error *error)
{
    const int size = repertoire->axial.size;
    if (repertoire->is_complete)
        return true;
    error_record(error, ERROR_INPUT, "the moves in [move_ms] add up to no quarter turn of ");
    const int faces = FACE_COUNT - append_missing_faces(repertoire, error);
    if (size == SIZE_SMALLEST) {
        error_append(error,
                     "; list a face on each of the three axes, or rotations such as x and y");
        return false;
    }
    if (faces < FACES_NEEDED) {
        error_append(error, "; list at least five of the six faces, or rotations such as x and y");
        return false;
    }
    const int wide_axes = count_wide_turns(repertoire, repertoire->wide_frame, 1);
    if (size == SIZE_4X4X4 && wide_axes < WIDE_AXES_NEEDED)
        return FAIL(error, ERROR_INPUT,
                    "the moves in [move_ms] turn the inner layers by a quarter about %s, so some "
                    "centres could never leave their face; list wide or inner moves about two "
                    "axes, such as Rw and Fw, or a rotation such as y. For another cube, set "
                    "puzzle in [rig]",
                    wide_axes ? "only one axis" : "no axis");
    return true;
}
