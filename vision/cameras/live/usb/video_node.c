// Calls the kernel for V4L2's device nodes.
#include "vision/cameras/live/usb/video_node.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    char text[32];
} NodePath;

static NodePath path_of(int index)
{
    NodePath path;
    snprintf(path.text, sizeof path.text, "/dev/video%d", index);
    return path;
}

uint64_t video_node_device(int index)
{
    struct stat status;
    return stat(path_of(index).text, &status) == 0 ? status.st_rdev : 0;
}

int video_node_open(int index)
{
    return open(path_of(index).text, O_RDWR | O_CLOEXEC);
}

bool video_node_ioctl(int node, unsigned long request, void *argument)
{
    return TEMP_FAILURE_RETRY(ioctl(node, request, argument)) == 0;
}

void video_node_close(int node)
{
    close(node);
}
