// Opens, writes and closes a framebuffer device.
#include "common/picture/framebuffer/fbdev.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

int fbdev_open(const char *path, struct fb_var_screeninfo *mode, struct fb_fix_screeninfo *memory)
{
    const int file = open(path, O_RDWR | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    if (file < 0)
        return -1;
    if (ioctl(file, FBIOGET_VSCREENINFO, mode) != 0 ||
        ioctl(file, FBIOGET_FSCREENINFO, memory) != 0) {
        const int cause = errno;
        close(file);
        errno = cause;
        return -1;
    }
    // A DRM driver's screen stays off until this, unless a text console is on it. A driver that
    // cannot blank refuses it, and is on anyway.
    ioctl(file, FBIOBLANK, FB_BLANK_UNBLANK);
    return file;
}

ssize_t fbdev_write(int file, const void *bytes, size_t count, off_t offset)
{
    return pwrite(file, bytes, count, offset);
}

void fbdev_close(int file)
{
    close(file);
}
