// Chroma: a pixel's hue, without the level of its light. It is inline, since it is taken of every
// pixel of every example.
#pragma once

#include <math.h>
#include <stdint.h>

// A direction of length near 1, unless the pixel is nearly grey.
typedef struct {
    float at[2];
} Chroma;

// The log of each level of each channel, raised so as to keep the noise of dark pixels down.
typedef struct {
    float of[3][256];
} LogLevels;

// Returns the table that chroma_of needs, for a camera to which `white` is white.
static inline LogLevels chroma_log_levels(const uint8_t white[3])
{
    const float most_gain = 3;
    const float brightest = fmaxf(white[0], fmaxf(white[1], white[2]));
    LogLevels logs;
    for (int channel = 0; channel < 3; channel++) {
        const float gain = fminf(most_gain, (brightest + 1) / ((float)white[channel] + 1));
        for (int level = 0; level < 256; level++)
            logs.of[channel][level] = logf(gain * (float)level + 24);
    }
    return logs;
}

// Returns a pixel's chroma.
static inline Chroma chroma_of(const LogLevels *logs, const uint8_t rgb[3])
{
    const float grey = 0.15F; // within about this of grey, a chroma is short
    const float red = logs->of[0][rgb[0]];
    const float green = logs->of[1][rgb[1]];
    const float across = 0.7071F * (red - green);
    const float along = 0.4082F * (red + green - 2 * logs->of[2][rgb[2]]);
    const float scale = 1 / sqrtf(across * across + along * along + grey * grey);
    return (Chroma){{scale * across, scale * along}};
}

// Returns the squared distance between two chromas.
static inline float chroma_squared_distance(Chroma one, Chroma other)
{
    return (one.at[0] - other.at[0]) * (one.at[0] - other.at[0]) +
           (one.at[1] - other.at[1]) * (one.at[1] - other.at[1]);
}
