// Keeps an attempt's frames in a growing list, up to a limit.
#include "controller/captured_frames.h"

#include "common/base/memory.h"

#include <string.h>
#include <unistd.h>

enum { BYTES_MAX = 256 << 20, MEMORY_PARTS = 16 };

// A small computer needs its memory for the tables.
static size_t bytes_limit(void)
{
    const int64_t share = (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / MEMORY_PARTS;
    return share < BYTES_MAX ? (size_t)share : BYTES_MAX;
}

static size_t bytes_of(const CapturedFrame *frame)
{
    return frame->picture.stride * (size_t)frame->picture.height;
}

size_t captured_frames_last_look(const CapturedFrames *frames)
{
    size_t first = frames->count;
    while (first > 0 && frames->items[first - 1].look == frames->looks)
        first--;
    return first;
}

static void drop_early_looks(CapturedFrames *frames)
{
    const size_t dropped = captured_frames_last_look(frames);
    if (!dropped)
        return;
    for (size_t i = 0; i < dropped; i++) {
        frames->bytes -= bytes_of(&frames->items[i]);
        picture_release(&frames->items[i].picture);
    }
    frames->count -= dropped;
    memmove(frames->items, frames->items + dropped, frames->count * sizeof *frames->items);
}

void captured_frames_add(CapturedFrames *frames, CapturedFrame *frame)
{
    const size_t bytes = bytes_of(frame);
    CapturedFrame *items = NULL;
    if (frames && frames->drops_early_looks && frames->bytes + bytes > bytes_limit())
        drop_early_looks(frames);
    if (frames && bytes && frames->bytes + bytes <= bytes_limit())
        items = memory_grow(frames->items, &frames->capacity, frames->count + 1, sizeof *items,
                            &(Error){0});
    if (!items) {
        picture_release(&frame->picture);
        return;
    }
    frame->look = frames->looks;
    items[frames->count++] = *frame;
    frames->items = items;
    frames->bytes += bytes;
}

void captured_frames_forget(CapturedFrames *frames, const bool *stickers)
{
    for (size_t i = 0; frames && i < frames->count; i++)
        for (int place = 0; frames->items[i].look == frames->looks && place < STICKERS_MAX;
             place++) {
            int *sticker = &frames->items[i].stickers[place];
            if (*sticker >= 0 && stickers[*sticker])
                *sticker = -1;
        }
}

void captured_frames_release(CapturedFrames *frames)
{
    for (size_t i = 0; i < frames->count; i++)
        picture_release(&frames->items[i].picture);
    free(frames->items);
    *frames = (CapturedFrames){0};
}
