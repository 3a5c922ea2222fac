// The stages' shares, as weights that count only against each other.
#include "solver/search/scheduler/shares.h"

#include "common/base/clock.h"
#include "solver/search/scheduler/shared_state.h"

// Each stage's part of the whole budget.
static const int PERCENT[STAGE_COUNT] = {38, 22, 40};

// Until there is a solution, the last stage gets the most. These weights are so great that what the
// stages are charged meanwhile is soon forgotten.
static const int FIRST_WEIGHTS[STAGE_COUNT] = {1000, 4000, 16000};

// The weights of the stage whose turn it is, and of the stages before and after it.
enum { IN_TURN = 100, PAST_TURN = 2, BEFORE_TURN = 4 };

static double percent_spent(const Search *search)
{
    const SearchOptions *options = &search->options;
    if (options->nodes)
        return 100.0 * (double)search_nodes(search) / (double)options->nodes;
    return 100 - 100 * clock_to_ms(search->deadline_ns - clock_real_ns()) / (options->time_ms + 1);
}

static int weight_of(const Search *search, StageKind stage)
{
    if (!search->has_best)
        return FIRST_WEIGHTS[stage];
    if (search->options.keeps_running)
        return PERCENT[stage];
    const double spent = percent_spent(search);
    StageKind in_turn = STAGE_SEPARATE;
    for (int end = PERCENT[in_turn]; in_turn < STAGE_FINISH && spent >= end;)
        end += PERCENT[++in_turn];
    if (stage == in_turn)
        return IN_TURN;
    return stage < in_turn ? PAST_TURN : BEFORE_TURN;
}

void shares_charge(Search *search, StageKind stage, int64_t nodes)
{
    search->nodes[stage] += nodes;
    search->charged[stage] += (double)nodes / weight_of(search, stage);
}
