// Clusters the readings into six colours by k-means, with k-means++ seeding.
#include "vision/colour/fit/kmeans.h"

#include <math.h>

enum { CLUSTER_ROUNDS = 4 };

typedef struct {
    Matrix3 metric;
    int count;
    Triple centres[COLOUR_COUNT];
} Clusters;

static double distance_to(const Clusters *clusters, int centre, Triple seen)
{
    return matrix_squared_length(&clusters->metric,
                                 triple_plus(seen, -1, clusters->centres[centre]));
}

static int nearest_centre(const Clusters *clusters, Triple seen)
{
    int nearest = 0;
    for (int i = 1; i < clusters->count; i++)
        nearest =
            distance_to(clusters, i, seen) < distance_to(clusters, nearest, seen) ? i : nearest;
    return nearest;
}

// Each new centre is a reading, drawn with a bias to those far from the centres so far.
static void seed_centres(Clusters *clusters, const PreparedReadings *prepared, Random *random)
{
    for (; clusters->count < COLOUR_COUNT; clusters->count++) {
        double total = 0;
        for (int i = 0; i < prepared->readings->count; i++) {
            const Triple seen = prepared->seen[i];
            const double weight =
                clusters->count ? distance_to(clusters, nearest_centre(clusters, seen), seen) : 1;
            total += weight;
            if (random_between(random, 0, total) <= weight)
                clusters->centres[clusters->count] = seen;
        }
    }
}

static void move_centres(Clusters *clusters, const PreparedReadings *prepared)
{
    Triple sums[COLOUR_COUNT] = {0};
    int counts[COLOUR_COUNT] = {0};
    for (int i = 0; i < prepared->readings->count; i++) {
        const int nearest = nearest_centre(clusters, prepared->seen[i]);
        sums[nearest] = triple_plus(sums[nearest], 1, prepared->seen[i]);
        counts[nearest]++;
    }
    for (int centre = 0; centre < COLOUR_COUNT; centre++)
        if (counts[centre])
            clusters->centres[centre] =
                triple_plus((Triple){0}, 1.0 / counts[centre], sums[centre]);
}

void kmeans_guess_model(ColourModel *model, const PreparedReadings *prepared, Random *random)
{
    // Brightness tells some cubes' colours apart and misleads on others, so its weight varies.
    const Matrix3 covariance =
        matrix_of_noise(0.1, exp(random_between(random, log(0.05), log(0.6))));
    *model = (ColourModel){0};
    for (int colour = 0; colour < COLOUR_COUNT; colour++)
        model_set_noise(model, colour, &covariance);
    Clusters clusters = {.metric = model->precision[0]};
    seed_centres(&clusters, prepared, random);
    for (int round = 0; round < CLUSTER_ROUNDS; round++)
        move_centres(&clusters, prepared);
    for (int colour = 0; colour < COLOUR_COUNT; colour++)
        for (int channel = 0; channel < 3; channel++)
            model->colour[colour].at[channel] =
                tone_curve_light_of(&prepared->curve, clusters.centres[colour].at[channel]);
}
