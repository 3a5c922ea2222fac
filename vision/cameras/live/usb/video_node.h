// The system calls on V4L2's device nodes, kept apart so that tests can stand in for the kernel.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { VIDEO_NODES_MAX = 256 }; // the kernel's own limit

// The device number of /dev/videoINDEX, or 0 if there is no such node.
uint64_t video_node_device(int index);
// Returns a descriptor for video_node_close, or -1.
int video_node_open(int index);
// Makes an ioctl, and returns whether it succeeded.
bool video_node_ask(int node, unsigned long request, void *argument);
void video_node_close(int node);
