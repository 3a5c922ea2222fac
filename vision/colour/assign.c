// Colours whole pieces, an orbit at a time. On an even cube the orbits do not constrain each other.
#include "vision/colour/assign.h"

#include "common/puzzle/permutation.h"
#include "vision/colour/matching.h"

#include <math.h>

static const double FORBIDDEN = 1e6;

static void price_pieces(const StickerCosts *costs, Scheme scheme, const Orbit *orbit,
                         PieceCosts *prices)
{
    for (int piece = 0; piece < orbit->slots; piece++)
        for (int twist = 0; twist < orbit->twists; twist++) {
            for (int slot = 0; slot < orbit->slots; slot++)
                prices->cost[slot][piece][twist] = 0;
            for (int facet = 0; facet < orbit->facets; facet++) {
                const int colour =
                    scheme.colour[orbit_colour_shown(costs->size, orbit, piece, twist, facet)];
                for (int slot = 0; slot < orbit->slots; slot++)
                    prices->cost[slot][piece][twist] +=
                        costs->cost[orbit->sticker[slot][facet]][colour];
            }
        }
}

Scheme assign_scheme(const StickerCosts *costs)
{
    Scheme best = {{0, 1, 2, 3, 4, 5}};
    double least = INFINITY;
    // Up to rotation, colour 0 is on U and the lowest of the four beside it is on R.
    for (uint32_t rank = 0; rank < 5 * 4 * 3 * 2; rank++) {
        Scheme scheme;
        permutation_unrank(rank, scheme.colour, FACE_COUNT);
        const uint8_t *on = scheme.colour;
        if (on[FACE_R] > on[FACE_F] || on[FACE_R] > on[FACE_L] || on[FACE_R] > on[FACE_B])
            continue;
        double total = 0;
        for (OrbitKind kind = ORBIT_CORNERS; kind <= ORBIT_WINGS; kind++) {
            PieceCosts prices;
            Arrangement arrangement;
            price_pieces(costs, scheme, orbit_of(costs->size, kind), &prices);
            total += matching_free(&prices, orbit_of(costs->size, kind), &arrangement);
        }
        best = total < least ? scheme : best;
        least = fmin(least, total);
    }
    return best;
}

static void paint(Cube *cube, Scheme scheme, OrbitKind kind, const Arrangement *arrangement)
{
    const Orbit *orbit = orbit_of(cube->size, kind);
    pieces_paint(cube, kind, arrangement);
    for (int slot = 0; slot < orbit->slots; slot++)
        for (int facet = 0; facet < orbit->facets; facet++) {
            uint8_t *colour = &cube->colour[orbit->sticker[slot][facet]];
            *colour = scheme.colour[*colour];
        }
}

double assign_cube(const StickerCosts *costs, Scheme scheme, Cube *cube)
{
    *cube = (Cube){.size = costs->size};
    double total = 0;
    for (OrbitKind kind = ORBIT_CORNERS; kind <= ORBIT_CENTRES; kind++) {
        const Orbit *orbit = orbit_of(costs->size, kind);
        PieceCosts prices;
        Arrangement arrangement;
        price_pieces(costs, scheme, orbit, &prices);
        total += matching_legal(&prices, orbit, &arrangement);
        paint(cube, scheme, kind, &arrangement);
    }
    return total;
}

static bool look_alike(int size, const Orbit *orbit, int piece, int other)
{
    return piece == other ||
           (orbit->facets == 1 && orbit_colour_shown(size, orbit, piece, 0, 0) ==
                                      orbit_colour_shown(size, orbit, other, 0, 0));
}

void assign_rivals(const StickerCosts *costs, Scheme scheme, const Cube *best,
                   void (*found)(void *context, const Cube *rival, double margin), void *context)
{
    for (OrbitKind kind = ORBIT_CORNERS; kind <= ORBIT_CENTRES; kind++) {
        const Orbit *orbit = orbit_of(costs->size, kind);
        PieceCosts prices;
        Arrangement first;
        price_pieces(costs, scheme, orbit, &prices);
        const double least = matching_legal(&prices, orbit, &first);
        for (int slot = 0; slot < orbit->slots; slot++) {
            PieceCosts without = prices;
            for (int piece = 0; piece < orbit->slots; piece++)
                if (look_alike(costs->size, orbit, piece, first.piece[slot]))
                    without.cost[slot][piece][first.twist[slot]] = FORBIDDEN;
            Arrangement second;
            const double margin = matching_legal(&without, orbit, &second) - least;
            Cube rival = *best;
            paint(&rival, scheme, kind, &second);
            found(context, &rival, margin);
        }
    }
}
