// Buffers bytes and lines for a socket that must never block.
#include "app/service/socket/buffer.h"

#include "common/base/memory.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>

enum { CHUNK_BYTES = 16384 };

size_t buffer_size(const Buffer *buffer)
{
    return buffer->end - buffer->start;
}

void buffer_release(Buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (Buffer){0};
}

static char *room_for(Buffer *buffer, size_t size, Error *error)
{
    if (buffer->start)
        memmove(buffer->bytes, buffer->bytes + buffer->start, buffer_size(buffer));
    buffer->end -= buffer->start;
    buffer->start = 0;
    char *bytes = memory_grow(buffer->bytes, &buffer->capacity, buffer->end + size, 1, error);
    if (!bytes)
        return NULL;
    buffer->bytes = bytes;
    return bytes + buffer->end;
}

bool buffer_add(Buffer *buffer, const void *bytes, size_t size, Error *error)
{
    char *room = room_for(buffer, size + 1, error);
    if (room) {
        memcpy(room, bytes, size);
        buffer->end += size;
    }
    return room != NULL;
}

bool buffer_add_line(Buffer *buffer, const json_t *message, Error *error)
{
    const size_t flags = JSON_COMPACT | JSON_REAL_PRECISION(12);
    const size_t size = json_dumpb(message, NULL, 0, flags);
    char *line = size || FAIL(error, ERROR_INPUT, "text for the service must be UTF-8")
                     ? room_for(buffer, size + 1, error)
                     : NULL;
    if (!line)
        return false;
    json_dumpb(message, line, size, flags);
    line[size] = '\n';
    buffer->end += size + 1;
    return true;
}

const char *buffer_take_line(Buffer *buffer, size_t *length)
{
    if (!buffer_size(buffer))
        return NULL;
    const char *line = buffer->bytes + buffer->start;
    const char *end = memchr(line, '\n', buffer_size(buffer));
    if (!end)
        return NULL;
    *length = (size_t)(end - line);
    buffer->start += *length + 1;
    return line;
}

bool buffer_fill(Buffer *buffer, int socket)
{
    char *room = room_for(buffer, CHUNK_BYTES, &(Error){0});
    if (!room)
        return false;
    const ssize_t got = recv(socket, room, CHUNK_BYTES, MSG_DONTWAIT);
    buffer->end += got > 0 ? (size_t)got : 0;
    return got > 0 || (got < 0 && (errno == EAGAIN || errno == EINTR));
}

bool buffer_flush(Buffer *buffer, int socket)
{
    const ssize_t sent = buffer_size(buffer)
                             ? send(socket, buffer->bytes + buffer->start, buffer_size(buffer),
                                    MSG_DONTWAIT | MSG_NOSIGNAL)
                             : 0;
    buffer->start += sent > 0 ? (size_t)sent : 0;
    return sent >= 0 || errno == EAGAIN || errno == EINTR;
}
