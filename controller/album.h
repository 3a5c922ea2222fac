// The frames of an attempt, kept in memory until the clock has stopped.
#pragma once

#include "common/picture/picture.h"
#include "common/puzzle/geometry.h"

typedef struct {
    Picture picture;
    int look; // from 1
    int camera;
    int64_t exposure_start_ns;
    int stickers[STICKERS_MAX]; // as sightings_add takes them
} Photo;

// Starts zeroed; end it with album_release.
typedef struct {
    Photo *photos;
    size_t count, capacity, bytes;
    int looks;
} Album;

// Takes over the picture. It is dropped if there is no album, or no room.
void album_add(Album *album, Photo *photo);
// Takes these stickers of the cube out of the photos of the last look. `album` may be NULL.
void album_forget(Album *album, const bool *stickers);
void album_release(Album *album);
