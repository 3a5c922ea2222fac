// The estimate of what moves cost. A stage's typical cost is the mean over some seeded random
// sequences of that stage's moves.
#include "solver/search/costs.h"

#include "common/base/maths/random.h"

enum { SAMPLES = 12, SAMPLE_MOVES = 24 };

void costs_count_moves(MoveCosts *costs)
{
    *costs = (MoveCosts){.typical = {1, 1, 1}};
}

static int mean_cost(MoveMask moves, Score *score, void *context)
{
    Random random = {.state = 1};
    int64_t sum = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
        Turn turns[SAMPLE_MOVES];
        for (int i = 0, last = MOVE_NONE; i < SAMPLE_MOVES; i++) {
            const MoveMask next = moves & moves_after(last);
            last = moves_pick(next, random_below(&random, __builtin_popcount(next)));
            turns[i] = move_to_turn(last);
        }
        sum += score(context, turns, SAMPLE_MOVES, 0);
    }
    const int mean = (int)(sum / SAMPLES / SAMPLE_MOVES);
    return mean > 1 ? mean : 1;
}

void costs_learn(MoveCosts *costs, int size, Score *score, void *context)
{
    static const MoveMask moves[STAGE_COUNT] = {MOVES_ALL, MOVES_PAIRING, MOVES_OUTER};
    for (StageKind stage = STAGE_SEPARATE; stage < STAGE_COUNT; stage++)
        costs->typical[stage] =
            size == SIZE_4X4X4 || stage == STAGE_FINISH
                ? mean_cost(moves[stage] & ~costs->avoided_moves, score, context)
                : 1;
    costs->slack = costs->typical[STAGE_FINISH] / 5;
}
