// Tests that the solver's long loops end, and say why, when their thread is cancelled.
#include "common/base/cancel.h"
#include "common/puzzle/pieces.h"
#include "solver/census.h"
#include "solver/filters/builders/builders.h"
#include "solver/search.h"
#include "solver/tables/table_set.h"
#include "tests/support/cost_tables.h"
#include "tests/support/support.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

static CancelToken token;
static int reports, reports_allowed;

static void cancel(void)
{
    cancel_request(&token, &(Error){.kind = ERROR_FAILED, .message = "enough"});
}

static void begin(int allowed)
{
    cancel_reset(&token);
    cancel_attach(&token);
    reports = 0;
    reports_allowed = allowed;
}

static void on_progress(void *context, double fraction)
{
    (void)context, (void)fraction;
    if (++reports == reports_allowed)
        cancel();
}

static void on_table(void *context, const char *table, double fraction)
{
    (void)table;
    on_progress(context, fraction);
}

static void on_notice(void *context, const char *message)
{
    (void)context;
    assert_non_null(strstr(message, "waiting for another process"));
    cancel();
}

TEST(a_search_with_an_hour_to_go_ends_on_all_its_threads)
{
    const Tables *tables = test_tables();
    const Cube cube = pieces_random_cube(4, &(Random){.state = 1});
    const SearchOptions options = {.threads = 3, .time_ms = 3600 * 1000};
    Solution solution;
    begin(0);
    Search *search = search_start(tables, &cube, &options, &error);
    assert_ok(search);
    cancel();
    cancel_request(&token, &(Error){.kind = ERROR_FAILED, .message = "a later reason"});
    assert_refused(search_finish(search, &solution, &error), "enough");
    search_free(search);
    assert_refused(search_solve(tables, &cube, &options, &solution, &error), "enough");
    cancel_attach(NULL);
    assert_ok(search_solve(tables, &cube, &(SearchOptions){.threads = 1}, &solution, &error));
}

TEST(a_table_that_is_cancelled_gets_no_further_and_is_not_saved)
{
    const char *folder = scratch_folder();
    const TableStore store = {
        .folder = folder, .must_save = true, .on_progress = on_table, .size = TABLES_SMALL};
    begin(2);
    assert_refused(tables_open(&store, &error), "enough");
    assert_int_equal(reports, 2);
    assert_false(table_store_has(&store, &(TableSpec){.name = "centres"}));
    cancel_attach(NULL);
}

TEST(derived_tables_and_the_census_end_too)
{
    const Tables *tables = test_tables();
    const Progress progress = {on_progress, NULL};
    const CostRecipe recipe = {tables, costs_of_faces(1, 2, FACE_U, 1), 100, 100};
    const TableSpec specs[] = {
        {.bytes = PERIMETER_BYTES(PERIMETER_8_WORDS),
         .derive = perimeter_8_build,
         .source = tables},
        {.bytes = CENTRE_MASKS_BYTES(INNER_SLOTS),
         .derive = centre_masks_build_inner,
         .source = tables->centres},
        {.bytes = sizeof(OrientationMaskTable),
         .derive = orientation_masks_build,
         .source = tables->orientation},
        {.bytes = cost_tables_bytes(&recipe), .derive = cost_tables_build, .source = &recipe}};
    for (const TableSpec *spec = specs; spec < specs + COUNT_OF(specs); spec++) {
        void *table = memory_new_huge(spec->bytes, &error);
        assert_ok(table);
        begin(1);
        assert_refused(spec->derive(table, spec->source, &progress, &error), "enough");
        memory_free_huge(table, spec->bytes);
    }
    begin(1);
    assert_refused(census_of_domino(&(DominoCensus){0}, &progress, &error), "enough");
    assert_int_equal(reports, 1);
    cancel_attach(NULL);
}

TEST(the_wait_for_another_process_that_builds_tables_ends)
{
    const char *folder = scratch_folder();
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/lock", folder);
    const int lock = open(path, O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
    assert_int_equal(flock(lock, LOCK_EX), 0);
    begin(0);
    assert_refused(tables_open(&(TableStore){.folder = folder, .on_notice = on_notice}, &error),
                   "enough");
    cancel_attach(NULL);
    close(lock);
}

RUN_TESTS(CASE(a_search_with_an_hour_to_go_ends_on_all_its_threads),
          CASE(a_table_that_is_cancelled_gets_no_further_and_is_not_saved),
          CASE(derived_tables_and_the_census_end_too),
          CASE(the_wait_for_another_process_that_builds_tables_ends))
