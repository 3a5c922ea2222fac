// Maps of slots, found by following stickers, and the ranking of sets of slots.
#include "solver/coordinates/slots.h"

#include <string.h>

// Maps by the turn, or by the symmetry if `turn` is NULL.
static SlotMap slot_map_of(int size, OrbitKind kind, const Turn *turn, Symmetry symmetry)
{
    const Orbit *orbit = orbit_of(size, kind);
    SlotMap map = {0};
    for (int slot = 0; slot < orbit->slots; slot++)
        for (int facet = 0; facet < orbit->facets; facet++) {
            const int from = orbit->sticker[slot][facet];
            const int to = turn ? turn_move_sticker(*turn, size, from)
                                : symmetry_move_sticker(symmetry, size, from);
            for (int place = 0; place < orbit->slots; place++) {
                const uint8_t *found = memchr(orbit->sticker[place], to, (size_t)orbit->facets);
                if (found) {
                    map.slot[slot] = (uint8_t)place;
                    map.facet[slot][facet] = (uint8_t)(found - orbit->sticker[place]);
                }
            }
        }
    return map;
}

SlotMap slot_map_of_move(int size, OrbitKind kind, int move)
{
    const Turn turn = move_to_turn(move);
    return slot_map_of(size, kind, &turn, 0);
}

SlotMap slot_map_of_symmetry(int size, OrbitKind kind, Symmetry symmetry)
{
    return slot_map_of(size, kind, NULL, symmetry);
}

uint32_t slot_map_move_set(const SlotMap *map, uint32_t slots)
{
    uint32_t moved = 0;
    for (; slots; slots &= slots - 1)
        moved |= 1U << map->slot[__builtin_ctz(slots)];
    return moved;
}

// Returns the binomial coefficient.
static uint32_t choose(int from, int members)
{
    uint32_t ways = 1;
    for (int i = 0; i < members && ways; i++)
        ways = ways * (uint32_t)(from - i) / (uint32_t)(i + 1);
    return ways;
}

uint32_t subset_rank(uint32_t subset)
{
    uint32_t rank = 0;
    for (int member = 1; subset; subset &= subset - 1, member++)
        rank += choose(__builtin_ctz(subset), member);
    return rank;
}

uint32_t subset_unrank(uint32_t rank, int members)
{
    uint32_t subset = 0;
    for (; members > 0; members--) {
        int highest = members - 1;
        while (choose(highest + 1, members) <= rank)
            highest++;
        rank -= choose(highest, members);
        subset |= 1U << highest;
    }
    return subset;
}
