// Writes animated GIFs with giflib. Each frame holds only the pixels that changed, with a palette
// of its own. giflib's own quantiser is not used: it shifts flat colours, which then flicker
// between frames.
#include "common/picture/gif_file.h"

#include "common/base/io/file.h"
#include "common/base/memory.h"

#include <gif_lib.h>
#include <stdio.h>
#include <string.h>

enum { COLOURS = 256, TRANSPARENT = COLOURS - 1, BIN_BITS = 5, BINS = 1 << 3 * BIN_BITS };

// One cell of a frame's colour histogram.
typedef struct {
    uint32_t count, sum[3];
    GifColorType mean;
    uint16_t number; // its place before the empty ones were dropped
    int squared_error; // from the nearest colour of the palette
} ColourBin;

struct GifFile {
    GifFileType *encoder;
    FILE *stream;
    char *bytes;
    size_t size;
    Picture before;
    bool has_frame;
    GifPixelType *line;
    ColourBin bins[BINS];
    GifColorType palette[COLOURS];
    GifPixelType index_of_bin[BINS];
};

static int on_bytes(GifFileType *encoder, const GifByteType *bytes, int count)
{
    return (int)fwrite(bytes, 1, (size_t)count, ((GifFile *)encoder->UserData)->stream);
}

static bool encoded(bool ok, Error *error)
{
    return ok || FAIL(error, ERROR_FAILED, "cannot encode a GIF");
}

static bool put_header(GifFileType *encoder, int width, int height)
{
    static const char application[] = "NETSCAPE2.0";
    static const uint8_t for_ever[] = {1, 0, 0};
    EGifSetGifVersion(encoder, true);
    return EGifPutScreenDesc(encoder, width, height, 8, 0, NULL) &&
           EGifPutExtensionLeader(encoder, APPLICATION_EXT_FUNC_CODE) &&
           EGifPutExtensionBlock(encoder, sizeof application - 1, application) &&
           EGifPutExtensionBlock(encoder, sizeof for_ever, for_ever) &&
           EGifPutExtensionTrailer(encoder);
}

static bool start_encoder(GifFile *gif, int width, int height)
{
    gif->stream = open_memstream(&gif->bytes, &gif->size);
    if (!gif->stream)
        return false;
    gif->encoder = EGifOpen(gif, on_bytes, NULL);
    return gif->encoder && put_header(gif->encoder, width, height);
}

GifFile *gif_file_new(int width, int height, Error *error)
{
    GifFile *gif = memory_new(1, sizeof *gif, error);
    if (!gif)
        return NULL;
    gif->line = memory_new((size_t)width, sizeof *gif->line, error);
    if (gif->line && picture_create(&gif->before, width, height, error) &&
        encoded(start_encoder(gif, width, height), error))
        return gif;
    gif_file_free(gif);
    return NULL;
}

static int bin_of(const uint8_t *pixel)
{
    int bin = 0;
    for (int i = 0; i < 3; i++)
        bin = bin << BIN_BITS | pixel[i] >> (8 - BIN_BITS);
    return bin;
}

static bool has_changed(const GifFile *gif, const Picture *frame, int x, int y)
{
    return !gif->has_frame ||
           memcmp(picture_at(frame, x, y), picture_at(&gif->before, x, y), 3) != 0;
}

static GifColorType mean_of(const ColourBin *bin)
{
    return (GifColorType){(GifByteType)(bin->sum[0] / bin->count),
                          (GifByteType)(bin->sum[1] / bin->count),
                          (GifByteType)(bin->sum[2] / bin->count)};
}

static int distance_between(GifColorType one, GifColorType other)
{
    const int off[] = {one.Red - other.Red, one.Green - other.Green, one.Blue - other.Blue};
    return off[0] * off[0] + off[1] * off[1] + off[2] * off[2];
}

// Chooses the palette greedily: each new colour is the mean of the bin with the largest total error
// so far. A large flat area therefore gets its exact colour.
static void fill_palette(GifFile *gif, ColourBin *bins, size_t count)
{
    size_t worst = 0;
    for (int index = 0; index < TRANSPARENT && count; index++) {
        gif->palette[index] = bins[worst].mean;
        for (size_t i = 0; i < count; i++) {
            const int squared_error = distance_between(bins[i].mean, gif->palette[index]);
            if (index == 0 || squared_error < bins[i].squared_error) {
                bins[i].squared_error = squared_error;
                gif->index_of_bin[bins[i].number] = (GifPixelType)index;
            }
        }
        for (size_t i = 0; i < count; i++)
            if ((int64_t)bins[i].squared_error * bins[i].count >
                (int64_t)bins[worst].squared_error * bins[worst].count)
                worst = i;
    }
}

static void choose_palette(GifFile *gif, const Picture *frame)
{
    memset(gif->bins, 0, sizeof gif->bins);
    for (int y = 0; y < frame->height; y++)
        for (int x = 0; x < frame->width; x++) {
            if (!has_changed(gif, frame, x, y))
                continue;
            const uint8_t *pixel = picture_at(frame, x, y);
            ColourBin *bin = &gif->bins[bin_of(pixel)];
            bin->count++;
            for (int i = 0; i < 3; i++)
                bin->sum[i] += pixel[i];
        }
    size_t used = 0;
    for (int i = 0; i < BINS; i++)
        if (gif->bins[i].count) {
            gif->bins[used] = gif->bins[i];
            gif->bins[used].mean = mean_of(&gif->bins[used]);
            gif->bins[used++].number = (uint16_t)i;
        }
    fill_palette(gif, gif->bins, used);
}

bool gif_file_add(GifFile *gif, const Picture *frame, int ms, Error *error)
{
    choose_palette(gif, frame);
    GifByteType control[4];
    EGifGCBToExtension(&(GraphicsControlBlock){DISPOSE_DO_NOT, false, ms / 10, TRANSPARENT},
                       control);
    bool ok = EGifPutExtension(gif->encoder, GRAPHICS_EXT_FUNC_CODE, sizeof control, control) &&
              EGifPutImageDesc(gif->encoder, 0, 0, frame->width, frame->height, false,
                               &(ColorMapObject){COLOURS, 8, false, gif->palette});
    for (int y = 0; ok && y < frame->height; y++) {
        for (int x = 0; x < frame->width; x++)
            gif->line[x] = has_changed(gif, frame, x, y)
                               ? gif->index_of_bin[bin_of(picture_at(frame, x, y))]
                               : TRANSPARENT;
        memcpy(picture_at(&gif->before, 0, y), picture_at(frame, 0, y), 3 * (size_t)frame->width);
        ok = EGifPutLine(gif->encoder, gif->line, frame->width);
    }
    gif->has_frame = true;
    return encoded(ok, error);
}

bool gif_file_save(GifFile *gif, const char *path, Error *error)
{
    const bool closed = EGifCloseFile(gif->encoder, NULL);
    gif->encoder = NULL;
    return encoded(closed && fflush(gif->stream) == 0 && !ferror(gif->stream), error) &&
           file_replace(path, &(FilePart){gif->bytes, gif->size}, 1, error);
}

void gif_file_free(GifFile *gif)
{
    if (!gif)
        return;
    if (gif->encoder)
        EGifCloseFile(gif->encoder, NULL);
    if (gif->stream)
        fclose(gif->stream);
    picture_release(&gif->before);
    free(gif->bytes);
    free(gif->line);
    free(gif);
}
