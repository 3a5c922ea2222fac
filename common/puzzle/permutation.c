// Ranks permutations by their Lehmer code. For each place, the code counts the smaller items that
// come later. Those counts are the digits of the rank in the factorial number system, and their sum
// is the number of inversions.
#include "common/puzzle/permutation.h"

static int smaller_after(const uint8_t *items, int count, int place)
{
    int smaller = 0;
    for (int later = place + 1; later < count; later++)
        smaller += items[later] < items[place];
    return smaller;
}

uint32_t permutation_rank(const uint8_t *items, int count)
{
    uint32_t rank = 0;
    for (int place = 0; place < count; place++)
        rank = rank * (uint32_t)(count - place) + (uint32_t)smaller_after(items, count, place);
    return rank;
}

void permutation_unrank(uint32_t rank, uint8_t *items, int count)
{
    for (int place = count - 1; place >= 0; place--) {
        const uint32_t choices = (uint32_t)(count - place);
        items[place] = (uint8_t)(rank % choices);
        rank /= choices;
        for (int later = place + 1; later < count; later++)
            items[later] = (uint8_t)(items[later] + (items[later] >= items[place]));
    }
}

int permutation_parity(const uint8_t *items, int count)
{
    int inversions = 0;
    for (int place = 0; place < count; place++)
        inversions += smaller_after(items, count, place);
    return inversions & 1;
}
