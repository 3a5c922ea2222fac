// Decodes WebP files with libwebp, which does the shrinking itself.
#include "common/picture/decoders/formats.h"

#include <stdlib.h>
#include <webp/decode.h>
#include <webp/demux.h>

static void read_orientation(Decoding *decoding, const WebPData *file)
{
    WebPDemuxer *chunks = WebPDemux(file);
    WebPChunkIterator exif;
    if (chunks && WebPDemuxGetChunk(chunks, "EXIF", 1, &exif)) {
        if (exif.chunk.size)
            decoding_read_exif(decoding, exif.chunk.bytes, exif.chunk.size);
        WebPDemuxReleaseChunkIterator(&exif);
    }
    WebPDemuxDelete(chunks);
}

static bool fail_as_damaged(Error *error)
{
    return FAIL(error, ERROR_INPUT, "cannot read this WebP: it is damaged or cut short");
}

static bool read_pixels(Decoding *decoding, const WebPData *file, Error *error)
{
    WebPDecoderConfig config;
    if (!WebPInitDecoderConfig(&config) ||
        WebPGetFeatures(file->bytes, file->size, &config.input) != VP8_STATUS_OK)
        return fail_as_damaged(error);
    if (config.input.has_animation)
        return FAIL(error, ERROR_INPUT, "this WebP is an animation; save one still picture of it");
    if (!decoding_check_size((uint64_t)config.input.width, (uint64_t)config.input.height, error))
        return false;
    const int shrink = decoding_shrink_for(decoding, config.input.width, config.input.height);
    Picture *picture = &decoding->picture;
    if (!picture_create(picture, (config.input.width + shrink - 1) / shrink,
                        (config.input.height + shrink - 1) / shrink, error))
        return false;
    config.options.use_scaling = shrink > 1;
    config.options.scaled_width = picture->width;
    config.options.scaled_height = picture->height;
    config.output.colorspace = MODE_RGB;
    config.output.is_external_memory = true;
    config.output.u.RGBA = (WebPRGBABuffer){picture->pixels, (int)picture->stride,
                                            picture->stride * (size_t)picture->height};
    return WebPDecode(file->bytes, file->size, &config) == VP8_STATUS_OK || fail_as_damaged(error);
}

bool webp_file_decode(Decoding *decoding, Error *error)
{
    decoding_run_alone(decoding);
    size_t size = 0;
    uint8_t *bytes = decoding_read_all(decoding, &size, error);
    const WebPData file = {bytes, size};
    const bool ok = bytes && read_pixels(decoding, &file, error);
    if (ok)
        read_orientation(decoding, &file);
    free(bytes);
    return ok;
}
