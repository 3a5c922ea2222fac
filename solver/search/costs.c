// A move's cost is what it adds to the score of the three before it.
#include "solver/search/costs.h"

static int axis_of(int move)
{
    return move / 9;
}

void costs_count_moves(MoveCosts *costs)
{
    *costs = (MoveCosts){.typical = {1, 1, 1}};
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        for (int last = 0; last <= MOVE_COUNT; last++)
            for (int move = 0; move < MOVE_COUNT; move++)
                costs->after[axis][last][move] = 1;
}

// Only the axes' relations matter, and not a quarter turn's direction. So `last` is about x.
static void learn_after(MoveCosts *costs, int earlier, int last, Score *score, void *context)
{
    Turn turns[] = {turn_make(face_on((Axis)(AXIS_COUNT - earlier), 1), 1, 1, 1),
                    turn_make(face_on((Axis)earlier, 1), 1, 1, 1),
                    move_turn(last),
                    {0}};
    const int64_t before = score(context, turns, 3, 0);
    for (int move = 0, quarter = 0; move < MOVE_COUNT; move++) {
        turns[3] = move_turn(move);
        const int added = move % 3 == 2 ? quarter : (int)(score(context, turns, 4, 0) - before);
        quarter = move % 3 == 0 ? added : quarter;
        for (int thirds = 0; thirds < AXIS_COUNT; thirds++) {
            int(*row)[MOVE_COUNT] = costs->after[(earlier + thirds) % AXIS_COUNT];
            const int image = (move + 9 * thirds) % MOVE_COUNT;
            row[last + 9 * thirds][image] = row[move_inverse(last) + 9 * thirds][image] = added;
        }
    }
}

static int mean_cost(const MoveCosts *costs, MoveMask moves)
{
    int64_t sum = 0;
    int count = 0;
    for (MoveMask lasts = moves; lasts; lasts &= lasts - 1) {
        const int last = __builtin_ctz(lasts);
        for (MoveMask next = moves & moves_after(last); next; next &= next - 1)
            for (int other = 1; other < AXIS_COUNT; other++, count++)
                sum +=
                    costs->after[(axis_of(last) + other) % AXIS_COUNT][last][__builtin_ctz(next)];
    }
    return count && sum > count ? (int)(sum / count) : 1;
}

void costs_learn(MoveCosts *costs, Score *score, void *context)
{
    *costs = (MoveCosts){0};
    for (int earlier = 1; earlier < AXIS_COUNT; earlier++)
        for (int last = 0; last < 9; last += last % 3 ? 2 : 1)
            learn_after(costs, earlier, last, score, context);
    for (int move = 0; move < MOVE_COUNT; move++) {
        const int alone = (int)score(context, (Turn[]){move_turn(move)}, 1, 0);
        for (int axis = 0; axis < AXIS_COUNT; axis++)
            costs->after[axis][MOVE_NONE][move] = alone;
    }
    costs->typical[STAGE_SEPARATE] = mean_cost(costs, MOVES_ALL);
    costs->typical[STAGE_REDUCE] = mean_cost(costs, MOVES_PAIRING);
    costs->typical[STAGE_FINISH] = mean_cost(costs, MOVES_OUTER);
    costs->slack = costs->typical[STAGE_FINISH] / 5;
}

int costs_of_path(const MoveCosts *costs, const Path *path)
{
    int cost = 0;
    for (int i = 0, last = MOVE_NONE, earlier = 0; i < path->length; last = path->moves[i++]) {
        const int move = path->moves[i];
        cost += costs->after[earlier][last][move];
        if (axis_of(move) != axis_of(last))
            earlier = i ? axis_of(last) : (axis_of(move) + 1) % AXIS_COUNT;
    }
    return cost;
}
