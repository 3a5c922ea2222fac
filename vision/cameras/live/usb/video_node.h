// The system calls on V4L2's device nodes, kept apart so that tests can stand in for the kernel.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { VIDEO_NODES_MAX = 256 }; // the kernel's own limit

// Returns the device number of /dev/videoINDEX, or 0 if there is no such node.
uint64_t video_node_device(int index);
// Opens /dev/videoINDEX. Returns a descriptor for video_node_close, or -1.
int video_node_open(int index);
// Makes an ioctl, and returns whether it succeeded.
bool video_node_ioctl(int node, unsigned long request, void *argument);
// Closes a descriptor from video_node_open.
void video_node_close(int node);
