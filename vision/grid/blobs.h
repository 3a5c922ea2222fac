// Patches of even colour that are shaped like a sticker.
#pragma once

#include "common/picture/picture.h"

enum { BLOBS_MAX = 400 };

typedef struct {
    double x, y;
    double side; // of a square of its area
} Blob;

typedef struct {
    int count;
    Blob items[BLOBS_MAX]; // in the picture's pixels
} Blobs;

bool blobs_find(const Picture *picture, Blobs *blobs, Error *error);
