// Tests that IDA* finds the same solutions when it pauses, and when its candidate is split.
#include "solver/search/stages/stage1_separate.h"
#include "solver/search/stages/stage2_reduce.h"
#include "solver/vector/dispatch.h"
#include "tests/support/support.h"

// The candidates that a search has made: each stage's first, how many, and the sum of their keys.
typedef struct {
    SearchCandidate firsts[STAGE_COUNT];
    int count[STAGE_COUNT];
    uint64_t keys;
} FoundCandidates;

static void on_candidate(IdaSearch *ida, const SearchCandidate *candidate)
{
    FoundCandidates *found = ida->context;
    if (found->count[candidate->stage]++ == 0)
        found->firsts[candidate->stage] = *candidate;
    found->keys += candidate->key;
}

// Runs one iteration on a candidate, in slices of this many nodes. Returns how many slices that
// took.
static int search_depth(IdaSearch ida, SearchCandidate candidate, int64_t nodes,
                        FoundCandidates *found)
{
    *found = (FoundCandidates){0};
    ida.candidate = &candidate;
    ida.context = found;
    int slices = 0;
    for (const int depth = candidate.depth; candidate.depth == depth; slices++)
        ida_run(&ida, candidate.stage == STAGE_SEPARATE ? &STAGE1_RULES : &STAGE2_RULES, nodes);
    return slices;
}

static IdaSearch begin_on_a_cube(FoundCandidates *found)
{
    static MoveCosts costs;
    static Cube cube;
    costs_count_moves(&costs);
    cube = pieces_random_cube(4, &(Random){.state = 1});
    IdaSearch ida = {.tables = test_tables(),
                     .kernels = kernels_fastest(),
                     .cube = &cube,
                     .costs = &costs,
                     .bound = 60,
                     .on_candidate = on_candidate,
                     .context = found};
    stage1_add_candidates(&ida, &(MovePath){0});
    return ida;
}

TEST(a_search_that_pauses_at_every_chance_finds_the_same_candidates_once_each)
{
    FoundCandidates whole = {0};
    IdaSearch ida = begin_on_a_cube(&whole);
    for (StageKind stage = STAGE_SEPARATE; stage < STAGE_FINISH; stage++) {
        SearchCandidate candidate = whole.firsts[stage];
        for (whole.count[stage + 1] = 0; whole.count[stage + 1] < 8; candidate.depth++)
            assert_int_equal(search_depth(ida, candidate, INT32_MAX, &whole), 1);
        candidate.depth--;
        FoundCandidates paused;
        assert_true(search_depth(ida, candidate, 1, &paused) > 20);
        assert_int_equal(paused.count[stage + 1], whole.count[stage + 1]);
        assert_int_equal(paused.keys, whole.keys);
    }
}

typedef struct {
    int depth, branches;
    FoundCandidates found;
} BranchResults;

// Branches are divided until they have three moves, and then searched.
static void on_branch(IdaSearch *ida, const SearchCandidate *branch)
{
    BranchResults *results = ida->context;
    SearchCandidate candidate = *branch;
    IdaSearch own = *ida;
    own.candidate = &candidate;
    if (candidate.prefix.length < 3) {
        stage1_split_candidate(&own);
        return;
    }
    results->branches++;
    own.on_candidate = on_candidate;
    own.context = &results->found;
    assert_true(candidate.prefix.length + candidate.depth >= results->depth);
    if (candidate.prefix.length + candidate.depth == results->depth)
        ida_run(&own, &STAGE1_RULES, INT32_MAX);
}

TEST(the_branches_of_a_candidate_find_what_it_would_have)
{
    FoundCandidates whole = {0};
    IdaSearch ida = begin_on_a_cube(&whole);
    SearchCandidate candidate = whole.firsts[STAGE_SEPARATE];
    for (; whole.count[STAGE_REDUCE] < 8; candidate.depth++)
        search_depth(ida, candidate, INT32_MAX, &whole);

    BranchResults results = {.depth = --candidate.depth};
    ida.candidate = &candidate;
    ida.on_candidate = on_branch;
    ida.context = &results;
    stage1_split_candidate(&ida);
    assert_in_range(results.branches, 18 * 18, 24 * 24);
    assert_int_equal(results.found.count[STAGE_REDUCE], whole.count[STAGE_REDUCE]);
    assert_int_equal(results.found.keys, whole.keys);
}

RUN_TESTS(CASE(a_search_that_pauses_at_every_chance_finds_the_same_candidates_once_each),
          CASE(the_branches_of_a_candidate_find_what_it_would_have))
