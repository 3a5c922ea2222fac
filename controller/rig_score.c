// Scores solutions by the planner's estimate of their time.
#include "controller/rig_score.h"

#include "solver/search/cost_model.h"

#include <math.h>

// More openings gain less than the time that it takes to plan them.
enum { OPENINGS = 2000 };

// Thinking e times as long saves about this share of one move's time, on any computer. So the next
// millisecond pays for itself until that long has passed.
static const double GAIN_IN_MOVES = 0.4;

static int64_t plan_time(void *context, const Turn *turns, int count, int committed)
{
    const RigScore *score = context;
    const RigState *state = &score->states[committed];
    if (!score->costs.frame)
        return planner_estimate_ms(score->planner, state, turns + committed, count - committed);
    Turn own[SOLUTION_MAX]; // on the cube as it was given
    const Symmetry back = symmetry_inverse(score->costs.frame);
    for (int i = committed; i < count; i++)
        own[i] = turn_conjugate(turns[i], back);
    return planner_estimate_ms(score->planner, state, own + committed, count - committed);
}

void rig_score_restart(RigScore *score, const RigState *state, SearchOptions *options)
{
    score->states[0] = *state;
    const Symmetry to_rig = planner_solving_frame(score->planner, state);
    score->costs.frame = symmetry_compose(state->orientation, symmetry_inverse(to_rig));
    score->costs.avoided_moves = 0;
    for (int move = 0; move < MOVE_COUNT; move++)
        if (planner_lacks_turn(score->planner, turn_conjugate(move_to_turn(move), to_rig)))
            score->costs.avoided_moves |= 1U << move;
    options->costs = &score->costs;
    options->score = plan_time;
    options->score_context = score;
}

void rig_score_attach(RigScore *score, const Planner *planner, const RigState *state,
                      SearchOptions *options)
{
    score->planner = planner;
    score->costs.tables = NULL;
    rig_score_restart(score, state, options);
    score->costs.openings = OPENINGS;
    costs_learn(&score->costs, planner_kinematics(planner)->size, plan_time, score);
}

// A 4x4x4's rig has costs close to a count of moves, and the large tables count more quickly.
bool rig_score_uses_cost_tables(const Tables *tables, int size)
{
    return size == SIZE_4X4X4 ? !tables_are_large(tables) : size != SIZE_SMALLEST;
}

bool rig_score_hold_tables(RigScore *score, const Tables *tables, const TableStore *store,
                           Error *error)
{
    const int size = planner_kinematics(score->planner)->size;
    if (!rig_score_uses_cost_tables(tables, size) || !tables_may_have_costs(store))
        return true;
    cost_model_learn(&score->costs, plan_time, score);
    score->tables = tables;
    return tables_hold_costs(tables, store, &score->costs.axial, &score->costs.tables, error);
}

void rig_score_release(RigScore *score)
{
    if (score->costs.tables)
        tables_release_costs(score->tables);
    score->costs.tables = NULL;
}

int rig_score_think_ms(const Planner *planner, int speed_percent)
{
    const RigState start = {mechanism_start_pose(planner_kinematics(planner)), 0};
    Turn turns[AXIS_COUNT];
    for (int i = 0; i < AXIS_COUNT; i++) {
        const Face face = face_on((Axis)(AXIS_Z - i), 1);
        turns[i] = turn_make(planner_lacks_face(planner, &start, face) ? face_opposite(face) : face,
                             1, 1, 1);
    }
    const int move_ms = planner_estimate_ms(planner, &start, turns, AXIS_COUNT) -
                        planner_estimate_ms(planner, &start, turns, AXIS_COUNT - 1);
    return (int)ceil(GAIN_IN_MOVES * move_ms * 100 / speed_percent);
}
