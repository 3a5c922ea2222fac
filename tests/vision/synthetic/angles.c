// Chooses a cube and a camera from a seed, and compares the grids that are found with the true one.
#include "tests/vision/synthetic/angles.h"

static const double LEAST_DEGREES[ANGLE_COUNT + 1] = {0, 30, 40, 55};
static const double MOST_MISS = 0.3; // of a sticker's middle, in pitches

static bool is_nearest_face(const PhotoConditions *conditions)
{
    const double towards = conditions->tilt_towards;
    return tan(conditions->tilt) * fmax(fabs(cos(towards)), fabs(sin(towards))) <= 1;
}

bool angle_photograph(Angle angle, uint64_t seed, AnglePhoto *photo, Error *error)
{
    Random random = {.state = seed};
    const int size = SIZE_SMALLEST + random_below(&random, 3);
    SyntheticCube *synthetic = &photo->synthetic;
    *synthetic = synthetic_cube(size, (Body)random_below(&random, BODY_COUNT), &random);
    const Face face = (Face)random_below(&random, FACE_COUNT);
    if (random_below(&random, 3) == 0)
        synthetic->cube = cube_solved(size);
    synthetic->seam_fading = fmax(0, random_between(&random, -0.9, 0.9));
    PhotoConditions conditions = synthetic_conditions(&random);
    conditions.face_width *= angle == ANGLE_FRONT ? 1 : 0.9; // to keep the whole cube in view
    conditions.roll = random_between(&random, -M_PI / 4, M_PI / 4);
    do {
        conditions.tilt =
            random_between(&random, LEAST_DEGREES[angle], LEAST_DEGREES[angle + 1]) * M_PI / 180;
        conditions.tilt_towards = random_between(&random, 0, 2 * M_PI);
    } while (!is_nearest_face(&conditions));
    photo->truth = synthetic_grid(synthetic, face, &conditions, random);
    return synthetic_photograph(synthetic, face, &conditions, &random, &photo->picture, error);
}

// Whether each corner sticker of the grid is on one of the truth. The grid may be turned.
static bool is_in_place(const Grid *grid, const Grid *truth, int size)
{
    const int last = size - 1;
    int matches = 0;
    for (int i = 0; i < 16; i++) {
        const Point2 found = grid_project(grid, (i & 1) * last, (i >> 1 & 1) * last);
        const Point2 real = grid_project(truth, (i >> 2 & 1) * last, (i >> 3) * last);
        matches += point2_distance(found, real) < MOST_MISS * grid_pitch(truth, 0, 0);
    }
    return matches == 4;
}

Sighting angle_judge(const AnglePhoto *photo, const Grids *grids)
{
    const int size = photo->synthetic.cube.size;
    bool has_any = false;
    for (int other = SIZE_SMALLEST; other <= SIZE_LARGEST; other++) {
        if (grids->merit[other] > grids->merit[size] && !grids->is_plain_square[size])
            return SIGHTING_FALSE;
        has_any |= grids_fit(grids, other);
    }
    if (!has_any)
        return grids->shows_several ? SIGHTING_SEVERAL : SIGHTING_NONE;
    return grids_fit(grids, size) && is_in_place(&grids->grid[size], &photo->truth, size)
               ? SIGHTING_RIGHT
               : SIGHTING_FALSE;
}
