// Gives the surfaces of a realistic picture their colours: those of the cube, of the changing
// light, and of a camera with a colour matrix, a gamma and a white balance that drifts.
#pragma once

#include "common/picture/picture.h"
#include "twin/camera/realistic/surface.h"
#include "twin/camera/scene.h"

enum { TONE_STEPS = 4096 };

// Colours here are in linear light, in which a white sticker is near 1.
typedef struct {
    FloatRgb stickers[COLOUR_COUNT];
    FloatRgb materials[MATERIAL_WALL]; // those whose colour never changes
    FloatRgb lamp, daylight;
    float matrix[3][3]; // mixes the channels
    uint8_t tones[TONE_STEPS]; // the gamma curve, with added contrast
    double flare; // the share of the daylight that the lens scatters over the whole picture
    uint64_t seed; // of what changes with time, and from cube to cube
} Colouring;

// What differs between frames.
typedef struct {
    int64_t time_ns;
    unsigned load; // how many cubes have been loaded before
    FloatRgb gains; // the camera's, with its exposure
} Moment;

// Chooses a camera's colouring at random.
void colouring_choose(Colouring *colouring, const SceneColours *colours, Random *random);
// Fills a picture from a surface for each of its pixels. Loading a cube nudges the whole picture by
// a pixel or two.
void colouring_paint(const Colouring *colouring, const Moment *moment, const Cube *cube,
                     const Surface *surfaces, Picture *picture);
