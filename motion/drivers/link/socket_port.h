// A Unix stream socket as a Port.
#pragma once

#include "motion/drivers/link/port.h"

// Connects to the program that listens at this path. Returns a Port that the caller frees with its
// `free`, or NULL. Reading fails once that program has closed the connection.
Port *socket_port_open(const char *path, Error *error);
