// A buffer of the bytes that wait to be read from a socket, or written to it.
#pragma once

#include "common/base/error.h"

#include <jansson.h>

// Starts zeroed; end it with buffer_release.
typedef struct {
    char *bytes;
    size_t start, end, capacity;
} Buffer;

// Returns how many bytes wait.
size_t buffer_size(const Buffer *buffer);
// Frees the bytes, and leaves the buffer empty.
void buffer_release(Buffer *buffer);
// Appends a copy of the bytes. Fails if memory ran out.
bool buffer_add(Buffer *buffer, const void *bytes, size_t size, Error *error);
// Appends a message as one line of JSON. Fails if its text is not UTF-8.
bool buffer_add_line(Buffer *buffer, const json_t *message, Error *error);
// Removes and returns the next whole line, valid until the buffer is filled again, or NULL if there
// is none.
const char *buffer_take_line(Buffer *buffer, size_t *length);
// Appends what the socket has, without blocking. Returns false if the other end has gone.
bool buffer_fill(Buffer *buffer, int socket);
// Sends what the socket takes, without blocking. Returns false if the other end has gone.
bool buffer_flush(Buffer *buffer, int socket);
