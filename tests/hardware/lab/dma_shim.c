// For LD_PRELOAD: a /dev/udmabuf of plain memfds, which libcamera's virtual camera needs.
#undef _FORTIFY_SOURCE

#include <dlfcn.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdbool.h>
#include <string.h>

#include <linux/dma-buf.h>
#include <linux/udmabuf.h>
#include <sys/ioctl.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved

static int open_instead(const char *path, int flags, va_list arguments)
{
    const bool has_mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE;
    return openat(AT_FDCWD, strcmp(path, "/dev/udmabuf") == 0 ? "/dev/null" : path, flags,
                  has_mode ? va_arg(arguments, mode_t) : 0);
}

int open(const char *path, int flags, ...)
{
    va_list arguments;
    va_start(arguments, flags);
    const int file = open_instead(path, flags, arguments);
    va_end(arguments);
    return file;
}

int open64(const char *path, int flags, ...) __attribute__((alias("open")));

int ioctl(int file, unsigned long request, ...)
{
    va_list arguments;
    va_start(arguments, request);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    if (request == UDMABUF_CREATE)
        return fcntl((int)((struct udmabuf_create *)argument)->memfd, F_DUPFD_CLOEXEC, 0);
    if (request == DMA_BUF_IOCTL_SYNC)
        return 0;
    return ((__typeof__(&ioctl))dlsym(RTLD_NEXT, "ioctl"))(file, request, argument);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
