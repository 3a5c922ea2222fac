// What can happen to a camera of the twin after it has been set up.
#pragma once

#include <stdbool.h>

// All zeros is a camera to which nothing has happened. Shares are of the picture's shorter side.
typedef struct {
    double knock_right_percent, knock_down_percent; // how far a knock has moved the picture
    double knock_roll_degrees;
    double light_stops; // each stop doubles the light; negative for less
    double blur_percent; // the added blur's standard deviation
    double covered_percent; // of the picture's width, from its left, that something dark covers
    bool is_mirrored;
} CameraMishap;
