// A screen that Linux offers as a framebuffer, with 1, 16, 24 or 32 bits a pixel.
#pragma once

#include "common/picture/picture.h"

#include <limits.h>

typedef struct Framebuffer Framebuffer;

typedef struct {
    int width, height;
    int bits; // of each pixel
} FramebufferSize;

// Gives the path of the framebuffer that `device` names. That is a path, or a part of the name of
// one screen's driver, since their numbers vary. `sys` is where sysfs is mounted.
bool framebuffer_find(const char *sys, const char *device, char path[PATH_MAX], Error *error);
// Opens the framebuffer at the path. Returns it for framebuffer_free, or NULL.
Framebuffer *framebuffer_open(const char *path, Error *error);
// Closes and frees a framebuffer, which may be NULL. The screen keeps its picture.
void framebuffer_free(Framebuffer *framebuffer);

// Returns the size of the screen.
FramebufferSize framebuffer_size(const Framebuffer *framebuffer);
// Shows a picture, enlarged by a whole factor, from the top left corner. The rest is black. On a
// screen with 1 bit a pixel, every colour but a dark one is lit. A screen on I2C can take 0.1 s.
bool framebuffer_show(Framebuffer *framebuffer, const Picture *picture, int factor, Error *error);
