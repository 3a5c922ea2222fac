// The system calls on a framebuffer device. Tests replace them with a model of the kernel.
#pragma once

#include <linux/fb.h>
#include <stdbool.h>
#include <sys/types.h>

// Opens the device, switches its screen on, and gives its layout. Returns a descriptor for
// fbdev_close, or -1 with errno set.
int fbdev_open(const char *path, struct fb_var_screeninfo *mode, struct fb_fix_screeninfo *memory);
// Writes to the device's memory, as pwrite does.
ssize_t fbdev_write(int file, const void *bytes, size_t count, off_t offset);
// Closes the device. The screen keeps its picture.
void fbdev_close(int file);
