// Decodes WebP files with libwebp, which does the shrinking itself.
#include "common/picture/decoders/formats.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <webp/decode.h>
#include <webp/demux.h>

enum { CHUNK_HEAD = 8 };

// Leaves out a lossy image's chunk of transparency, for which libwebp takes up to 5 bytes a pixel.
static WebPData without_alpha(WebPData image)
{
    if (image.size < CHUNK_HEAD || memcmp(image.bytes, "ALPH", 4) != 0)
        return image;
    uint32_t size = 0;
    memcpy(&size, image.bytes + 4, sizeof size);
    const size_t skipped = CHUNK_HEAD + (le32toh(size) + 1) / 2 * 2;
    return skipped < image.size ? (WebPData){image.bytes + skipped, image.size - skipped} : image;
}

static bool read_pixels(Decoding *decoding, WebPData image, Error *error)
{
    WebPDecoderConfig config;
    if (!WebPInitDecoderConfig(&config) ||
        WebPGetFeatures(image.bytes, image.size, &config.input) != VP8_STATUS_OK)
        return decoding_fail_as_damaged("WebP", error);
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
    return WebPDecode(image.bytes, image.size, &config) == VP8_STATUS_OK ||
           decoding_fail_as_damaged("WebP", error);
}

static bool read_chunks(Decoding *decoding, const WebPDemuxer *chunks, Error *error)
{
    WebPChunkIterator exif;
    if (WebPDemuxGetChunk(chunks, "EXIF", 1, &exif) && exif.chunk.size)
        decoding_read_exif(decoding, exif.chunk.bytes, exif.chunk.size);
    WebPDemuxReleaseChunkIterator(&exif);
    if (WebPDemuxGetI(chunks, WEBP_FF_FRAME_COUNT) > 1)
        return FAIL(error, ERROR_INPUT, "this WebP is an animation; save one still picture of it");
    WebPIterator frame;
    const bool ok = WebPDemuxGetFrame(chunks, 1, &frame)
                        ? read_pixels(decoding, without_alpha(frame.fragment), error)
                        : decoding_fail_as_damaged("WebP", error);
    WebPDemuxReleaseIterator(&frame);
    return ok;
}

bool webp_file_decode(Decoding *decoding, Error *error)
{
    decoding_run_alone(decoding);
    size_t size = 0;
    uint8_t *bytes = decoding_read_all(decoding, &size, error);
    if (!bytes)
        return false;
    WebPDemuxer *chunks = WebPDemux(&(WebPData){bytes, size});
    const bool ok =
        chunks ? read_chunks(decoding, chunks, error) : decoding_fail_as_damaged("WebP", error);
    WebPDemuxDelete(chunks);
    free(bytes);
    return ok;
}
