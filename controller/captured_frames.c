// A growing list of pictures, up to a limit.
#include "controller/captured_frames.h"

#include "common/base/memory.h"

enum { ALBUM_BYTES_MAX = 256 << 20 };

void captured_frames_add(CapturedFrames *album, CapturedFrame *photo)
{
    Error ignored;
    const size_t bytes = photo->picture.stride * (size_t)photo->picture.height;
    CapturedFrame *photos = album && bytes && album->bytes + bytes <= ALBUM_BYTES_MAX
                        ? memory_grow(album->photos, &album->capacity, album->count + 1,
                                      sizeof *photos, &ignored)
                        : NULL;
    if (!photos) {
        picture_release(&photo->picture);
        return;
    }
    photo->look = album->looks;
    photos[album->count++] = *photo;
    album->photos = photos;
    album->bytes += bytes;
}

void captured_frames_forget(CapturedFrames *album, const bool *stickers)
{
    for (size_t i = 0; album && i < album->count; i++)
        for (int place = 0; album->photos[i].look == album->looks && place < STICKERS_MAX;
             place++) {
            int *sticker = &album->photos[i].stickers[place];
            *sticker = *sticker >= 0 && stickers[*sticker] ? -1 : *sticker;
        }
}

void captured_frames_release(CapturedFrames *album)
{
    for (size_t i = 0; i < album->count; i++)
        picture_release(&album->photos[i].picture);
    free(album->photos);
    *album = (CapturedFrames){0};
}
