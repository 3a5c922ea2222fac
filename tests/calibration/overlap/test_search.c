// Tests the search for tolerances against robots that fail past given limits.
#include "calibration/overlap/search.h"
#include "tests/support/support.h"

static const Tolerances PRESENT = {{3000, 111, 222}};

// Runs a search to its end, and returns how many faults it took. The longer trial that confirms
// finds faults past `long_limits`.
static int run_search(OverlapSearch *search, Tolerances limits, Tolerances long_limits)
{
    int faults = 0;
    while (search->stage < STAGE_DONE) {
        const Tolerances next = overlap_search_next(search);
        const Tolerances *own = search->stage == STAGE_CONFIRM ? &long_limits : &limits;
        bool has_fault = false;
        for (int kind = 0; kind < TOLERANCE_COUNT; kind++) {
            const int ceiling = search->ceilings.hundredths[kind];
            if (ceiling < 0) {
                assert_int_equal(next.hundredths[kind], PRESENT.hundredths[kind]);
                continue;
            }
            assert_in_range(next.hundredths[kind], 0, ceiling);
            has_fault |= next.hundredths[kind] > own->hundredths[kind];
        }
        faults += has_fault;
        (has_fault ? overlap_search_fault : overlap_search_pass)(search);
    }
    return faults;
}

TEST(each_result_is_its_ceiling_or_just_under_its_limit_after_one_fault)
{
    for (int ceiling = 0; ceiling <= 3000; ceiling += 100)
        for (int limit = 400; limit <= 3200; limit += 37) {
            const Tolerances limits = {{limit, 2 * limit, limit + 100}};
            OverlapSearch search =
                overlap_search_start(&PRESENT, &(Tolerances){{ceiling, ceiling, ceiling}});
            int faults = run_search(&search, limits, limits);
            assert_int_equal(search.stage, STAGE_DONE);
            for (int kind = 0; kind < TOLERANCE_COUNT; kind++) {
                const int own = limits.hundredths[kind];
                faults -= own < ceiling;
                if (own < ceiling)
                    assert_in_range(search.best.hundredths[kind], own * 73 / 100, own * 85 / 100);
                else
                    assert_int_equal(search.best.hundredths[kind], ceiling);
            }
            assert_int_equal(faults, 0);
        }
}

TEST(faults_in_the_confirmation_narrow_the_results_twice_and_then_end_the_search)
{
    const Tolerances ceilings = {{-1, 1000, -1}};
    const Tolerances wide = {{0, 2000, 0}};
    OverlapSearch search = overlap_search_start(&PRESENT, &ceilings);
    assert_int_equal(run_search(&search, wide, (Tolerances){{0, 800, 0}}), 2);
    assert_int_equal(search.stage, STAGE_DONE);
    assert_in_range(search.best.hundredths[TOLERANCE_TURN], 700, 800);
    search = overlap_search_start(&PRESENT, &ceilings);
    assert_int_equal(run_search(&search, wide, (Tolerances){{0, 500, 0}}), 3);
    assert_int_equal(search.stage, STAGE_GIVEN_UP);
}

TEST(a_fault_with_no_overlap_ends_the_search_at_once)
{
    const Tolerances broken = {{-1, -1, -1}};
    OverlapSearch search = overlap_search_start(&PRESENT, &(Tolerances){{-1, 1000, 1000}});
    assert_int_equal(run_search(&search, broken, broken), 1);
    assert_int_equal(search.stage, STAGE_GIVEN_UP);
}

RUN_TESTS(CASE(each_result_is_its_ceiling_or_just_under_its_limit_after_one_fault),
          CASE(faults_in_the_confirmation_narrow_the_results_twice_and_then_end_the_search),
          CASE(a_fault_with_no_overlap_ends_the_search_at_once))
