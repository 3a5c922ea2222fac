// Arithmetic on turns.
#include "common/puzzle/moves.h"

#include <string.h>

Turn turn_make(Face face, int first, int last, int quarters)
{
    return (Turn){(uint8_t)face, (uint8_t)first, (uint8_t)last, (uint8_t)(quarters & 3)};
}

Turn turn_inverse(Turn turn)
{
    return turn_make(turn.face, turn.first, turn.last, -turn.quarters);
}

Turn turn_conjugate(Turn turn, Symmetry symmetry)
{
    turn.face = (uint8_t)symmetry_move_face(symmetry, turn.face);
    return symmetry < ROTATION_COUNT ? turn : turn_inverse(turn);
}

int turn_move_sticker(Turn turn, int size, int sticker)
{
    const int layer = sticker_layer(size, sticker, turn.face);
    if (layer < turn.first || layer > turn.last)
        return sticker;
    return symmetry_move_sticker(symmetry_about(turn.face, turn.quarters), size, sticker);
}

int moves_append(Turn *turns, int fixed, int count, Turn turn)
{
    for (int i = count - 1; i >= fixed && face_axis(turns[i].face) == face_axis(turn.face); i--) {
        Turn *earlier = &turns[i];
        if (earlier->face != turn.face || earlier->first != turn.first ||
            earlier->last != turn.last)
            continue;
        earlier->quarters = (earlier->quarters + turn.quarters) & 3;
        if (earlier->quarters)
            return count;
        memmove(earlier, earlier + 1, (size_t)(count - 1 - i) * sizeof turn);
        return count - 1;
    }
    turns[count] = turn;
    return count + 1;
}

int moves_length(const Turn *turns, int count, int size)
{
    int length = 0;
    for (int i = 0; i < count; i++)
        length += (turns[i].first > 1) + (turns[i].last < size);
    return length;
}

// Returns the same turn, described from the R, U or F face.
static Turn from_positive_side(Turn turn, int size)
{
    if (face_side(turn.face) > 0)
        return turn;
    return turn_make(face_opposite(turn.face), size + 1 - turn.last, size + 1 - turn.first,
                     -turn.quarters);
}

Symmetry moves_corner_rotation(const Turn *turns, int count, int size)
{
    Symmetry held = 0;
    for (int i = 0; i < count; i++) {
        const Turn turn =
            from_positive_side(turn_conjugate(turns[i], symmetry_inverse(held)), size);
        if (turn.last == size)
            held = symmetry_compose(symmetry_about(turn.face, turn.quarters), held);
    }
    return held;
}

int moves_to_twists(const Turn *turns, int count, int size, Twist *twists)
{
    static const uint8_t still[SIZE_LARGEST - 1] = {0};
    Symmetry held = 0; // how the turns so far have rotated the corner that stays put
    int length = 0;
    for (int i = 0; i < count; i++) {
        const Turn turn =
            from_positive_side(turn_conjugate(turns[i], symmetry_inverse(held)), size);
        const Axis axis = face_axis(turn.face);
        if (length == 0 || twists[length - 1].axis != axis)
            twists[length++] = (Twist){.axis = (uint8_t)axis};
        uint8_t *quarters = twists[length - 1].quarters;
        if (turn.first > 1)
            quarters[turn.first - 2] = (uint8_t)((quarters[turn.first - 2] - turn.quarters) & 3);
        if (turn.last < size)
            quarters[turn.last - 1] = (uint8_t)((quarters[turn.last - 1] + turn.quarters) & 3);
        else
            held = symmetry_compose(symmetry_about(turn.face, turn.quarters), held);
        length -= memcmp(quarters, still, sizeof still) == 0;
    }
    return length;
}
