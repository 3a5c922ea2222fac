// Tests of the Domino's tutor: each phase of each method reaches its goal.
#include "solver/tutor/tutor.h"
#include "tests/support/support.h"

enum { POSITIONS = 10000 };

// Returns whether every `step`th piece round a layer, from `first`, has the centre's colour and is
// in order, however the layer is turned.
static bool ring_is_in_order(const Domino *domino, int layer, int first, int step)
{
    static const int round[] = {0, 1, 2, 5, 8, 7, 6, 3};
    const uint8_t *pieces = &domino->piece[layer ? DOMINO_LAYER : 0];
    const int home = pieces[DOMINO_CENTRE] - DOMINO_CENTRE;
    for (int shift = 0; shift < 8; shift += 2) {
        bool is = true;
        for (int i = first; i < 8; i += step)
            is &= pieces[round[i]] == home + round[(i + shift) % 8];
        if (is)
            return true;
    }
    return false;
}

static bool has_corners(const Domino *domino, int layer)
{
    return ring_is_in_order(domino, layer, 0, 2);
}

static bool is_whole(const Domino *domino, int layer)
{
    return ring_is_in_order(domino, layer, 0, 1);
}

static bool top_is_one_colour(const Domino *domino)
{
    bool is = true;
    for (int slot = 0; slot < DOMINO_LAYER; slot++)
        is &= domino->piece[slot] / DOMINO_LAYER == domino->piece[0] / DOMINO_LAYER;
    return is;
}

static void check_goals(TutorMethod method, const Domino *after)
{
    if (method == TUTOR_CORNERS_FIRST)
        assert_true(has_corners(&after[0], 0) && has_corners(&after[1], 0) &&
                    has_corners(&after[1], 1) && top_is_one_colour(&after[2]) &&
                    is_whole(&after[3], 1) && is_whole(&after[4], 0) && is_whole(&after[4], 1));
    else
        assert_true(ring_is_in_order(&after[0], 1, 1, 2) && is_whole(&after[1], 1) &&
                    is_whole(&after[2], 1) && has_corners(&after[2], 0) && is_whole(&after[3], 0) &&
                    is_whole(&after[3], 1));
}

static void check_lesson(Domino domino, TutorMethod method)
{
    static Lesson lesson;
    assert_ok(tutor_teach(&domino, method, &lesson, &error));
    assert_int_equal(lesson.phase_count, (method == TUTOR_LAYERS ? 4 : 5) + domino.has_pictures);
    const LessonStep *step = lesson.steps;
    for (int phase = 0; phase < lesson.phase_count; phase++) {
        for (; step < lesson.steps + lesson.step_count && step->phase == phase; step++)
            domino_apply(&domino, step->turns, step->count);
        assert_memory_equal(domino.piece, lesson.after[phase].piece, DOMINO_SLOTS);
    }
    assert_true(domino_is_solved(&domino));
    check_goals(method, lesson.after);
}

static void check_method(TutorMethod method)
{
    Random random = {.state = 1};
    for (int i = 0; i < POSITIONS; i++) {
        Domino domino = domino_random(i % 4 == 0, &random);
        domino_apply(&domino, (Turn[]){turn_make(FACE_F, 1, 3, 2)}, i % 3 == 0);
        check_lesson(domino, method);
    }
}

TEST(corners_first_reaches_each_goal_from_any_position)
{
    check_method(TUTOR_CORNERS_FIRST);
}

TEST(layer_by_layer_reaches_each_goal_from_any_position)
{
    check_method(TUTOR_LAYERS);
}

TEST(a_solved_domino_needs_no_step)
{
    static Lesson lesson;
    const Domino solved = domino_solved(true);
    for (TutorMethod method = 0; method < TUTOR_METHOD_COUNT; method++) {
        assert_ok(tutor_teach(&solved, method, &lesson, &error));
        assert_int_equal(lesson.step_count, 0);
    }
}

RUN_TESTS(CASE(corners_first_reaches_each_goal_from_any_position),
          CASE(layer_by_layer_reaches_each_goal_from_any_position),
          CASE(a_solved_domino_needs_no_step))
