// Samples stickers where calibration found them.
#include "vision/robot/vision_calibration.h"

#include <math.h>

void vision_calibration_sample(const CalibratedCamera *calibration, int size, int sticker,
                               const Picture *picture, double scale, float rgb[3])
{
    Grid grid = calibration->grids[sticker_face(size, sticker)];
    // Scaling keeps the edge of the first pixel in place, not its middle.
    for (int i = 0; i < 6; i++)
        grid.h[i] = scale * grid.h[i] + (scale - 1) / 2 * (i % 3 == 2 ? 1 : grid.h[6 + i % 3]);
    grid_sample(&grid, picture, sticker % size, sticker / size % size, rgb);
}

double rgb_distance(const float one[3], const float other[3])
{
    double squares = 0;
    for (int channel = 0; channel < 3; channel++)
        squares += (one[channel] - other[channel]) * (one[channel] - other[channel]);
    return sqrt(squares);
}
