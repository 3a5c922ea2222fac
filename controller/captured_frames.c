// Keeps an attempt's frames in a growing list, up to a limit.
#include "controller/captured_frames.h"

#include "common/base/memory.h"

#include <unistd.h>

enum { BYTES_MAX = 256 << 20, MEMORY_PARTS = 16 };

// A small computer needs its memory for the tables.
static size_t bytes_limit(void)
{
    const int64_t share = (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / MEMORY_PARTS;
    return share < BYTES_MAX ? (size_t)share : BYTES_MAX;
}

void captured_frames_add(CapturedFrames *frames, CapturedFrame *frame)
{
    const size_t bytes = frame->picture.stride * (size_t)frame->picture.height;
    CapturedFrame *items = NULL;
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
