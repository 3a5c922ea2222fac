// Seeded pictures and readings of cubes, for the tests and benchmarks of vision.
#pragma once

#include "common/base/maths/random.h"
#include "common/picture/picture.h"
#include "vision/resolve.h"

typedef enum { BODY_BLACK, BODY_WHITE, BODY_STICKERLESS, BODY_COUNT } Body;

typedef struct {
    Cube cube;
    Body body;
    double rgb[COLOUR_COUNT][3];
    double sticker_width, corner_radius; // over the pitch
    int logo_sticker; // or -1
} Model;

typedef struct {
    int side; // the picture's height; it is a third wider
    double face_width; // over that
    double roll, tilt, tilt_towards; // radians
    double gain[3];
    double glare; // at its peak, over white
    double blur_pixels, noise_levels;
} Setting;

// A scrambled or, now and then, nearly solved cube in any scheme, and in shades of the usual
// colours.
Model studio_model(int size, Body body, Random *random);
// Hand-held, in mixed light.
Setting studio_setting(Random *random);
// One face, and what shows of its neighbours, among clutter.
bool studio_photograph(const Model *model, Face face, const Setting *setting, Random *random,
                       Picture *picture, Error *error);
// Readings of one frame a face. The hardship, 0 to 1, brings colours closer and worsens the light.
void studio_read(const Model *model, double hardship, Random *random, Readings *readings);

// A person's mistake.
typedef enum {
    SLIP_TWISTED_CORNER,
    SLIP_FLIPPED_EDGE, // or wing
    SLIP_SWAPPED_PIECES,
    SLIP_SWAPPED_CENTRES,
    SLIP_SWAPPED_FACES, // from here on, the cube itself is legal
    SLIP_REPEATED_FACE,
    SLIP_MIRRORED_FACE,
    SLIP_ALL_MIRRORED,
    SLIP_TURNED_FACE,
    SLIP_COUNT,
} Slip;

typedef struct {
    Cube seen;
    char words[64]; // that a refusal has if it names the mistake
} Slipped;

// Whether that mistake can make a cube of this size illegal.
bool studio_can_slip(Slip slip, int size);
// Makes the mistake at a random place. False if the stickers then always show a legal cube.
bool studio_slip(const Cube *cube, Slip slip, Random *random, Slipped *slipped);

// What has been done to a real picture.
typedef struct {
    int quarters; // clockwise
    double roll, scale, blur_pixels;
    double gain[3];
} Distortion;

// An exposure and a cast, with these deviations of their logarithms.
void studio_gain(double exposure, double cast, Random *random, double gain[3]);
bool studio_distort(const Picture *picture, const Distortion *distortion, Picture *distorted,
                    Error *error);
