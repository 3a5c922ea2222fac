#include "solver/search/stages/stage.h"
#include "tests/support/support.h"

typedef struct {
    Lead firsts[STAGE_COUNT];
    int count[STAGE_COUNT];
    uint64_t keys;
} Harvest;

static void on_lead(Walk *walk, const Lead *lead)
{
    Harvest *harvest = walk->context;
    if (harvest->count[lead->stage]++ == 0)
        harvest->firsts[lead->stage] = *lead;
    harvest->keys += lead->key;
}

// Searches a lead's depth in turns of this many nodes. Returns how many turns that took.
static int search_depth(Walk walk, Lead lead, int64_t nodes, Harvest *harvest)
{
    *harvest = (Harvest){0};
    walk.lead = &lead;
    walk.context = harvest;
    int turns = 0;
    for (const int depth = lead.depth; lead.depth == depth; turns++)
        walk_run(&walk, nodes);
    return turns;
}

TEST(a_walk_that_pauses_at_every_chance_finds_the_same_leads_once_each)
{
    MoveCosts costs;
    costs_count_moves(&costs);
    const Cube cube = pieces_random_cube(4, &(Random){.state = 1});
    Harvest whole = {0};
    Walk walk = {test_tables(),      kernels_fastest(), &cube, .costs = &costs, .bound = 60,
                 .on_lead = on_lead, .context = &whole};
    separating_begin(&walk, &(Path){0});
    for (StageKind stage = STAGE_SEPARATE; stage < STAGE_FINISH; stage++) {
        Lead lead = whole.firsts[stage];
        for (whole.count[stage + 1] = 0; whole.count[stage + 1] < 8; lead.depth++)
            assert_int_equal(search_depth(walk, lead, INT32_MAX, &whole), 1);
        lead.depth--;
        Harvest paused;
        assert_true(search_depth(walk, lead, 1, &paused) > 20);
        assert_int_equal(paused.count[stage + 1], whole.count[stage + 1]);
        assert_int_equal(paused.keys, whole.keys);
    }
}

RUN_TESTS(CASE(a_walk_that_pauses_at_every_chance_finds_the_same_leads_once_each))
