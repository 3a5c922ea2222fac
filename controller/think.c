// Derives the solver's costs from the planner.
#include "controller/think.h"

enum { SAMPLE_MOVES = 24 };

static int64_t plan_time(void *context, const Turn *turns, int count)
{
    const RigScore *score = context;
    return planner_ms(score->planner, &score->stance, turns, count);
}

// Outer and wide turns by every amount, `run` of them on each axis in turn.
static int sample_ms(RigScore *score, int run)
{
    Turn turns[2 * SAMPLE_MOVES];
    for (int i = 0; i < run * SAMPLE_MOVES; i++)
        turns[i] = turn_make((Face)(i / run % FACE_COUNT), 1, 1 + (run > 1 ? i % 2 : i % 4 == 0),
                             1 + i % 5 % 3);
    return (int)plan_time(score, turns, run * SAMPLE_MOVES) / SAMPLE_MOVES;
}

void think_for_rig(RigScore *score, SearchOptions *options)
{
    const int one = sample_ms(score, 1);
    const int two = sample_ms(score, 2);
    options->costs = (MoveCosts){one, two > one ? two - one : 0};
    options->score = plan_time;
    options->score_context = score;
}
