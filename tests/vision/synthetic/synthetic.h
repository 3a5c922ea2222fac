// Seeded synthetic pictures and readings of cubes, for the tests and benchmarks of vision.
#pragma once

#include "common/base/maths/random.h"
#include "common/picture/picture.h"
#include "vision/grid/homography.h"
#include "vision/resolve.h"

// Any of the functions of vision/resolve.h that give a cube.
typedef bool Resolver(const Readings *, const VisionTuning *, Scan *, Error *);

typedef enum { BODY_BLACK, BODY_WHITE, BODY_STICKERLESS, BODY_COUNT } Body;

typedef struct {
    Cube cube;
    Body body;
    double rgb[COLOUR_COUNT][3];
    double sticker_width, corner_radius; // over the pitch
    double seam_fading; // from 0 to 1, where the seams of a white or stickerless cube vanish
    int logo_sticker; // or -1
} SyntheticCube;

typedef struct {
    int side; // the picture's height; it is a third wider
    double face_width; // over the picture's height
    double roll, tilt, tilt_towards; // radians
    double gain[3];
    double glare; // at its peak, over white
    double blur_pixels, noise_levels;
    double
        finger_reach; // the share that a finger covers of the second row's first and last stickers
} PhotoConditions;

// Returns a scrambled or, now and then, nearly solved cube in any scheme, and in shades of the
// usual colours.
SyntheticCube synthetic_cube(int size, Body body, Random *random);
// Returns the random conditions of a hand-held photo in mixed light.
PhotoConditions synthetic_conditions(Random *random);
// Draws one face, and what shows of its neighbours, among clutter. The caller releases the picture.
bool synthetic_photograph(const SyntheticCube *synthetic, Face face,
                          const PhotoConditions *conditions, Random *random, Picture *picture,
                          Error *error);
// Returns the face's true grid in the photo that synthetic_photograph draws from this `random`.
Grid synthetic_grid(const SyntheticCube *synthetic, Face face, const PhotoConditions *conditions,
                    Random random);
// Fills `readings` with one frame for each face. The difficulty, from 0 to 1, brings colours closer
// and worsens the light.
void synthetic_readings(const SyntheticCube *synthetic, double difficulty, Random *random,
                        Readings *readings);
// Fills `readings` from a cube of any size whose orange is nearly red, and returns that cube.
Cube synthetic_alike_readings(Random *random, Readings *readings);
// Takes away the readings of `count` stickers, chosen at random.
void synthetic_hide_stickers(int count, Random *random, Readings *readings);

// A person's mistake.
typedef enum {
    USER_TWISTED_CORNER,
    USER_FLIPPED_EDGE, // or wing
    USER_SWAPPED_PIECES,
    USER_SWAPPED_CENTRES,
    USER_SWAPPED_FACES, // from here on, the cube itself is legal
    USER_REPEATED_FACE,
    USER_MIRRORED_FACE,
    USER_ALL_MIRRORED,
    USER_TURNED_FACE,
    USER_MISTAKE_COUNT,
} UserMistake;

typedef struct {
    Cube seen;
    char words[64]; // that a refusal has if it names the mistake
} MistakenCube;

// Returns whether the mistake can make a cube of this size illegal.
bool synthetic_mistake_applies(UserMistake mistake, int size);
// Makes the mistake at a random place. Returns false if the stickers then always show a legal cube.
bool synthetic_make_mistake(const Cube *cube, UserMistake mistake, Random *random,
                            MistakenCube *mistaken);
// Returns the cube as six photos show it that are in a random order, and turned at random.
Cube synthetic_shuffle_faces(const Cube *cube, Random *random);
// Returns whether the cubes are the same, however they are held and their colours are named.
bool synthetic_is_same_cube(const Cube *cube, const Cube *other);

// What has been done to a real picture.
typedef struct {
    int quarters; // clockwise
    double roll, scale, blur_pixels;
    double gain[3];
} Distortion;

// Fills `gain` with a random exposure and colour cast, whose logarithms have these standard
// deviations.
void synthetic_gain(double exposure, double cast, Random *random, double gain[3]);
// Fills a new picture, which the caller releases, with a distorted copy of `picture`.
bool synthetic_distort(const Picture *picture, const Distortion *distortion, Picture *distorted,
                       Error *error);
