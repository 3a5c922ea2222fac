// The appearance of a cube to one fixed camera: how each colour looks at each place, and how the
// light varies from picture to picture.
//
// Colours are compared as tones. A channel's tone is the log of its level plus TONE_FLOOR. Both
// a change of gain and added glare then move a tone along a nearly straight line.
#pragma once

#include "vision/colour/triple.h"
#include "vision/view/colours/example.h"

#include <math.h>

enum {
    TONE_FLOOR = 96, // in levels
    LIGHT_GLARE = 3, // a face's light has the log of each channel's gain, and then its glare
    LIGHT_TERMS = 4,
    LIGHT_TERMS_MAX = FACE_COUNT * LIGHT_TERMS,
};

// How one colour looks at one place, in the usual light.
typedef struct {
    Triple tone;
    Triple level; // the same in levels; over 255 where the camera clips
    Matrix3 scatter; // of a new reading: its noise, and the uncertainty of `tone`
} Shade;

typedef struct {
    bool has_colours;
    bool has_fixed_centres; // the cube has centres, and they are the same in nearly all examples
    uint8_t centres[FACE_COUNT]; // their colours then; their home colours if no example tells
    int size;
    int terms; // of the light, for all faces in view
    int first_term[FACE_COUNT]; // of each face in view
    double light_precision[LIGHT_TERMS_MAX * LIGHT_TERMS_MAX]; // `terms` rows of `terms`
    Shade shades[STICKERS_MAX][COLOUR_COUNT];
} Appearance;

// The tone from which a channel counts as clipped. Its true tone may be any higher one.
#define TONE_CLIPPED log(TONE_FLOOR + 250)

// Returns the tone of a reading.
static inline Triple tone_of(const uint8_t rgb[3])
{
    return (Triple){{log(rgb[0] + TONE_FLOOR), log(rgb[1] + TONE_FLOOR), log(rgb[2] + TONE_FLOOR)}};
}

// Inverts a symmetric, positive definite matrix in place, by Gauss-Jordan elimination. It is
// inline, since a scan inverts a thousand small ones.
static inline void invert_definite(double *matrix, int rows)
{
    for (int pivot = 0; pivot < rows; pivot++) {
        double *own = &matrix[(long)pivot * rows];
        const double inverse = 1 / own[pivot];
        own[pivot] = 1;
        for (int column = 0; column < rows; column++)
            own[column] *= inverse;
        for (double *row = matrix; row < &matrix[(long)rows * rows]; row += rows) {
            if (row == own)
                continue;
            const double factor = row[pivot];
            row[pivot] = 0;
            for (int column = 0; column < rows; column++)
                row[column] -= factor * own[column];
        }
    }
}
