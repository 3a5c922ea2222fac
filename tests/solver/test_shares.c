// How a search divides its nodes among the stages.
#include "tests/support/support.h"

#include "solver/search/scheduler/shared_state.h"
#include "solver/search/scheduler/shares.h"

enum { SLICE = 1000, BUDGET = 1000 * SLICE };

// Gives each slice to the stage that has been charged least, as the scheduler does.
static void spend_until(Search *search, int percent)
{
    while (search_nodes(search) < (int64_t)BUDGET / 100 * percent) {
        StageKind least = STAGE_SEPARATE;
        for (StageKind stage = STAGE_REDUCE; stage < STAGE_COUNT; stage++)
            least = search->charged[stage] < search->charged[least] ? stage : least;
        shares_charge(search, least, SLICE);
    }
}

static int percent_of(const Search *search, StageKind stage)
{
    return (int)(100 * search->nodes[stage] / search_nodes(search));
}

TEST(a_search_that_knows_its_end_takes_the_stages_in_turn)
{
    static Search search = {.options.nodes = BUDGET, .has_best = true};
    spend_until(&search, 30);
    assert_in_range(percent_of(&search, STAGE_SEPARATE), 90, 99);
    spend_until(&search, 55);
    assert_in_range(percent_of(&search, STAGE_FINISH), 1, 9);
    spend_until(&search, 100);
    for (StageKind stage = STAGE_SEPARATE; stage < STAGE_COUNT; stage++)
        assert_in_range(percent_of(&search, stage), 15, 50);
}

TEST(a_search_that_keeps_running_takes_them_side_by_side)
{
    static Search search = {.options = {.nodes = BUDGET, .keeps_running = true}, .has_best = true};
    spend_until(&search, 10);
    for (StageKind stage = STAGE_SEPARATE; stage < STAGE_COUNT; stage++)
        assert_in_range(percent_of(&search, stage), 15, 50);
}

RUN_TESTS(CASE(a_search_that_knows_its_end_takes_the_stages_in_turn),
          CASE(a_search_that_keeps_running_takes_them_side_by_side))
