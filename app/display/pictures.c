// Encodes and decodes pictures in base 64, with RFC 4648's alphabet and padding.
#include "app/display/pictures.h"

#include "app/core/reply.h"
#include "common/base/memory.h"
#include "common/picture/opencv.h"
#include "common/picture/picture_file.h"

#include <string.h>

static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

json_t *pictures_encode(const void *bytes, size_t size)
{
    const uint8_t *in = bytes;
    const size_t length = (size + 2) / 3 * 4;
    char *text = malloc(length + 1);
    for (size_t i = 0; text && i < length; i++) {
        const size_t at = 6 * i / 8;
        const unsigned pair = (at < size ? in[at] : 0U) << 8 | (at + 1 < size ? in[at + 1] : 0U);
        text[i] = (char)(at < size ? DIGITS[pair >> (10 - 6 * i % 8) & 63] : '=');
    }
    json_t *value = text ? json_stringn_nocheck(text, length) : NULL;
    free(text);
    return value;
}

json_t *pictures_json(const Picture *picture, int side, Error *error)
{
    const int longer = picture->width > picture->height ? picture->width : picture->height;
    Picture shrunk = {0};
    const bool fits = longer <= side;
    if (!fits && !opencv_resize(picture, 1 + (picture->width - 1) * side / longer,
                                1 + (picture->height - 1) * side / longer, &shrunk, error))
        return NULL;
    size_t size = 0;
    uint8_t *jpeg = picture_encode_jpeg(fits ? picture : &shrunk, &size, error);
    json_t *value = jpeg ? json_pack("{si si so}", "width", picture->width, "height",
                                     picture->height, "jpeg", pictures_encode(jpeg, size))
                         : NULL;
    if (jpeg)
        reply_made(value, error);
    picture_release(&shrunk);
    free(jpeg);
    return value;
}

uint8_t *pictures_decode_bytes(const char *text, size_t *size, Error *error)
{
    const size_t length = strspn(text, DIGITS);
    if (text[length + strspn(text + length, "=")]) {
        error_record(error, ERROR_INPUT, "the picture is not in base 64");
        return NULL;
    }
    uint8_t *bytes = memory_new(length + 2, 1, error);
    for (size_t i = 0; bytes && i < length; i++) {
        const unsigned pair = (unsigned)(strchr(DIGITS, text[i]) - DIGITS) << (10 - 6 * i % 8);
        bytes[6 * i / 8] |= (uint8_t)(pair >> 8);
        bytes[6 * i / 8 + 1] |= (uint8_t)pair;
    }
    *size = 6 * length / 8;
    return bytes;
}

bool pictures_decode(const char *text, int side, Picture *picture, Error *error)
{
    size_t size = 0;
    uint8_t *bytes = pictures_decode_bytes(text, &size, error);
    const bool ok = bytes && picture_decode(bytes, size, side, picture, error);
    free(bytes);
    return ok;
}
