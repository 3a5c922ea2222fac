// Seeded random numbers: SplitMix64, the Box-Muller transform and the Fisher-Yates shuffle.
#include "common/base/maths/random.h"

#include "common/base/clock.h"

#include <math.h>
#include <sys/random.h>

uint64_t random_next(Random *random)
{
    if (random->is_unseeded)
        random->state ^= (uint64_t)random_fresh_seed() << 32 | random_fresh_seed();
    random->state += UINT64_C(0x9e3779b97f4a7c15);
    uint64_t mixed = random->state;
    mixed = (mixed ^ (mixed >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    mixed = (mixed ^ (mixed >> 27)) * UINT64_C(0x94d049bb133111eb);
    return mixed ^ (mixed >> 31);
}

int random_below(Random *random, int bound)
{
    return (int)(random_next(random) % (uint64_t)bound);
}

double random_between(Random *random, double low, double high)
{
    return low + (high - low) * (double)(random_next(random) >> 11) * 0x1p-53;
}

double random_normal(Random *random)
{
    const double radius = sqrt(-2 * log(1 - random_between(random, 0, 1)));
    return radius * cos(random_between(random, 0, 2 * M_PI));
}

void random_shuffle(Random *random, uint8_t *items, int count)
{
    for (int last = count - 1; last > 0; last--) {
        const int other = random_below(random, last + 1);
        const uint8_t kept = items[last];
        items[last] = items[other];
        items[other] = kept;
    }
}

uint32_t random_fresh_seed(void)
{
    uint32_t seed = 0;
    if (getrandom(&seed, sizeof seed, GRND_NONBLOCK) != sizeof seed)
        seed = (uint32_t)clock_real_ns(); // early in a boot there is no entropy yet
    return seed;
}
