// Collects a decoder's pixels, shrinks them by a box filter, and turns them as EXIF says.
#include "common/picture/decoders/decoding.h"

#include "common/base/memory.h"
#include "common/picture/opencv.h"

#include <libexif/exif-data.h>
#include <malloc.h>
#include <pthread.h>
#include <string.h>
#include <sys/param.h>

enum {
    LARGE_PIXELS = 8 * 1000 * 1000,
    SHRINK_MAX = 16, // the sum of 16 by 16 pixels fits in 16 bits
    EXIF_BYTES_MAX = 1 << 16,
};

static pthread_mutex_t alone = PTHREAD_MUTEX_INITIALIZER;

bool decoding_fail_as_damaged(const char *format, Error *error)
{
    return FAIL(error, ERROR_INPUT,
                "cannot read this %s: it is damaged or cut short; " DAMAGED_FILE_ADVICE, format);
}

bool decoding_check_size(uint64_t width, uint64_t height, Error *error)
{
    if (!width || !height)
        return FAIL(error, ERROR_INPUT, "the picture has no pixels");
    return (width <= PICTURE_SIDE_MAX && height <= PICTURE_SIDE_MAX &&
            width * height <= PICTURE_PIXELS_MAX) ||
           FAIL(error, ERROR_INPUT,
                "too large: %u by %u pixels, and the limit is %d megapixels, or %d pixels a side; "
                "save it smaller",
                (unsigned)width, (unsigned)height, PICTURE_PIXELS_MAX / 1000000, PICTURE_SIDE_MAX);
}

int decoding_shrink_for(const Decoding *decoding, int width, int height)
{
    const int side = MAX(width, height);
    if (width * height <= LARGE_PIXELS || decoding->wanted_side <= 0 ||
        side < decoding->wanted_side)
        return 1;
    return MIN(SHRINK_MAX, side / decoding->wanted_side);
}

void decoding_run_alone(Decoding *decoding)
{
    pthread_mutex_lock(&alone);
    decoding->is_alone = true;
}

size_t decoding_file_size(FILE *stream)
{
    const long length = fseek(stream, 0, SEEK_END) == 0 ? ftell(stream) : 0;
    return fseek(stream, 0, SEEK_SET) == 0 && length > 0 ? (size_t)length : 0;
}

uint8_t *decoding_read_all(Decoding *decoding, size_t *size, Error *error)
{
    const size_t length = decoding_file_size(decoding->stream);
    if (length > PICTURE_BYTES_MAX) {
        error_record(error, ERROR_INPUT, "too large: the limit is %d MiB; save it smaller",
                     PICTURE_BYTES_MAX >> 20);
        return NULL;
    }
    uint8_t *bytes = memory_new(length, 1, error);
    *size = bytes ? fread(bytes, 1, length, decoding->stream) : 0;
    return bytes;
}

static int shrunk(const Decoding *decoding, int pixels)
{
    return (pixels + decoding->shrink - 1) / decoding->shrink;
}

bool decoding_begin(Decoding *decoding, uint64_t width, uint64_t height, Error *error)
{
    if (!decoding_check_size(width, height, error))
        return false;
    decoding->width = (int)width;
    decoding->height = (int)height;
    decoding->shrink = decoding_shrink_for(decoding, decoding->width, decoding->height);
    if (!picture_create(&decoding->picture, shrunk(decoding, decoding->width),
                        shrunk(decoding, decoding->height), error))
        return false;
    if (decoding->shrink == 1)
        return true;
    decoding->sums = memory_new((size_t)decoding->picture.height * decoding->picture.stride,
                                sizeof *decoding->sums, error);
    return decoding->sums != NULL;
}

void decoding_add(Decoding *decoding, int x, int step, int y, const uint8_t *rgb, int count)
{
    const int shrink = decoding->shrink;
    if (shrink == 1 && step == 1) {
        memcpy(picture_at(&decoding->picture, x, y), rgb, 3 * (size_t)count);
        return;
    }
    if (shrink == 1) {
        for (int i = 0; i < count; i++, rgb += 3)
            memcpy(picture_at(&decoding->picture, x + i * step, y), rgb, 3);
        return;
    }
    uint16_t *sum =
        decoding->sums + (size_t)(y / shrink) * decoding->picture.stride + 3 * (size_t)(x / shrink);
    for (int i = 0, within = x % shrink; i < count; i++, within += step, rgb += 3) {
        for (; within >= shrink; within -= shrink)
            sum += 3;
        for (int channel = 0; channel < 3; channel++)
            sum[channel] = (uint16_t)(sum[channel] + rgb[channel]);
    }
}

bool decoding_read_exif(Decoding *decoding, const uint8_t *bytes, size_t size)
{
    static const uint8_t start[] = {'E', 'x', 'i', 'f', 0, 0};
    static const int quarters[] = {[3] = 2, [4] = 2, [5] = 3, [6] = 1, [7] = 1, [8] = 3};
    const size_t added =
        size >= sizeof start && memcmp(bytes, start, sizeof start) == 0 ? 0 : sizeof start;
    const size_t length = added + MIN(size, EXIF_BYTES_MAX);
    uint8_t whole[sizeof start + EXIF_BYTES_MAX];
    memcpy(whole, start, added);
    memcpy(whole + added, bytes, length - added);
    ExifData *exif = exif_data_new_from_data(whole, (unsigned)length);
    const ExifEntry *entry =
        exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : NULL;
    const int code = entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2
                         ? exif_get_short(entry->data, exif_data_get_byte_order(exif))
                         : 0;
    exif_data_unref(exif);
    if (code < 1 || code > 8)
        return false;
    decoding->is_mirrored = code == 2 || code == 4 || code == 5 || code == 7;
    decoding->quarters = quarters[code];
    return true;
}

// The last row and column may have fewer pixels in their sums.
static void take_means(Decoding *decoding)
{
    const Picture *picture = &decoding->picture;
    const int shrink = decoding->shrink;
    const uint16_t *sum = decoding->sums;
    for (int y = 0; y < picture->height; y++)
        for (int x = 0; x < picture->width; x++) {
            const int count = MIN(shrink, decoding->width - x * shrink) *
                              MIN(shrink, decoding->height - y * shrink);
            for (int channel = 0; channel < 3; channel++)
                picture_at(picture, x, y)[channel] = (uint8_t)((*sum++ + count / 2) / count);
        }
}

Picture *decoding_pixels(Decoding *decoding)
{
    if (decoding->sums)
        take_means(decoding);
    free(decoding->sums);
    decoding->sums = NULL;
    return &decoding->picture;
}

bool decoding_finish(Decoding *decoding, Picture *upright, Error *error)
{
    Picture *picture = decoding_pixels(decoding);
    if (decoding->is_mirrored || decoding->quarters)
        return opencv_rotate(picture, decoding->is_mirrored, decoding->quarters, upright, error);
    *upright = *picture;
    *picture = (Picture){0};
    return true;
}

void decoding_release(Decoding *decoding)
{
    free(decoding->sums);
    picture_release(&decoding->picture);
    if (decoding->is_alone) {
        malloc_trim(0); // or else each thread's heap would keep what its decoder has freed
        pthread_mutex_unlock(&alone);
    }
}
