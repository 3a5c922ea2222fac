// A benchmark of the search, on seeded random cubes.
// usage: searching COUNT THREADS MS
// It prints how many cubes failed, the mean and the worst time in ms, and the nodes per ms.
#include "common/base/clock.h"
#include "common/puzzle/pieces.h"
#include "solver/search.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **words)
{
    Error error = {.message = "usage: searching COUNT THREADS MS"};
    char folder[PATH_MAX];
    Tables *tables = count == 4 && table_store_default_folder(folder, &error)
                         ? tables_open(&(TableStore){.folder = folder}, &error)
                         : NULL;
    if (!tables) {
        fprintf(stderr, "%s\n", error.message);
        return 2;
    }
    const long cubes = strtol(words[1], NULL, 10);
    const SearchOptions options = {.threads = (int)strtol(words[2], NULL, 10),
                                   .time_ms = (int)strtol(words[3], NULL, 10)};
    Random random = {.state = 1};
    int failed = 0;
    double total_ms = 0;
    double worst_ms = 0;
    double nodes = 0;
    for (long i = 0; i < cubes; i++) {
        const Cube cube = pieces_random_cube(4, &random);
        Solution solution = {0};
        const int64_t start_ns = clock_real_ns();
        failed += !search_solve(tables, &cube, &options, &solution, &error);
        const double ms = clock_to_ms(clock_real_ns() - start_ns);
        total_ms += ms;
        worst_ms = fmax(worst_ms, ms);
        nodes += (double)solution.nodes;
    }
    printf("%d %f %f %f\n", failed, total_ms / (double)cubes, worst_ms, nodes / total_ms);
    tables_free(tables);
    return 0;
}
