// Looks for a face in drawn photos of cubes from a range of angles. Prints how many gave the right
// face, were refused as several faces, were refused as no face, and gave a false face. The seeds of
// false faces go to standard error.
//
// usage: angles front|between|aside FIRST COUNT
#include "tests/vision/synthetic/angles.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const ANGLE_NAMES[ANGLE_COUNT] = {"front", "between", "aside"};

static bool sight(Angle angle, long seed, Sighting *sighting, Error *error)
{
    AnglePhoto photo = {0};
    Grids grids;
    const bool ok = angle_photograph(angle, (uint64_t)seed, &photo, error) &&
                    grid_find_any(&photo.picture, &grids, error);
    if (ok)
        *sighting = angle_judge(&photo, &grids);
    picture_release(&photo.picture);
    return ok;
}

int main(int count, char **words)
{
    Angle angle = ANGLE_FRONT;
    while (angle < ANGLE_COUNT && (count != 4 || strcmp(words[1], ANGLE_NAMES[angle]) != 0))
        angle++;
    if (angle == ANGLE_COUNT) {
        fprintf(stderr, "see the usage in tests/bench/angles.c\n");
        return 2;
    }
    const long first = strtol(words[2], NULL, 10);
    const long cases = strtol(words[3], NULL, 10);
    long counts[SIGHTING_COUNT] = {0};
    for (long seed = first; seed < first + cases; seed++) {
        Sighting sighting = SIGHTING_NONE;
        Error error;
        if (!sight(angle, seed, &sighting, &error)) {
            fprintf(stderr, "%s\n", error.message);
            return 1;
        }
        counts[sighting]++;
        if (sighting == SIGHTING_FALSE)
            fprintf(stderr, "%s, seed %ld: a false face\n", ANGLE_NAMES[angle], seed);
    }
    printf("%ld %ld %ld %ld\n", counts[SIGHTING_RIGHT], counts[SIGHTING_SEVERAL],
           counts[SIGHTING_NONE], counts[SIGHTING_FALSE]);
    return 0;
}
