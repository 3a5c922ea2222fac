// A writer of animated GIFs, a frame at a time.
#pragma once

#include "common/picture/picture.h"

typedef struct GifFile GifFile;

// Returns an empty animation that loops for ever, or NULL. All its frames must have this size. The
// caller ends it with gif_file_free.
GifFile *gif_file_new(int width, int height, Error *error);
// Adds a frame that is shown for `ms`, which is cut to hundredths of a second.
bool gif_file_add(GifFile *gif, const Picture *frame, int ms, Error *error);
// Writes the animation to a file. Nothing is written before this, and no frame can be added after.
bool gif_file_save(GifFile *gif, const char *path, Error *error);
// Frees the animation, which may be NULL.
void gif_file_free(GifFile *gif);
