// Averages by the World Cube Association's regulations 9f1, 9f2, 9f8 and 9f9, for any number of
// results from three.
#include "controller/history/figures/averages.h"

int32_t average_of(const int32_t *results_ms, int count)
{
    int64_t sum = 0;
    int32_t best = RESULT_DNF;
    int32_t worst = 0;
    int unfinished = 0;
    for (int i = 0; i < count; i++) {
        const int32_t hundredths = results_ms[i] / 10;
        unfinished += results_ms[i] == RESULT_DNF;
        sum += hundredths;
        best = hundredths < best ? hundredths : best;
        worst = hundredths > worst ? hundredths : worst;
    }
    const int64_t counted = count - 2;
    return unfinished > 1 || counted < 1
               ? RESULT_DNF
               : (int32_t)((2 * (sum - best - worst) + counted) / (2 * counted) * 10);
}
