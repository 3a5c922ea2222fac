// Decodes and cleans text.
#include "common/base/io/text.h"

#include "common/base/memory.h"

#include <ctype.h>
#include <iconv.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

// Returns iconv's name for the encoding. Only UTF-16 text has a zero byte or begins with one of
// these marks, from which iconv takes its byte order. Windows-1252 has no mark, so it is whatever
// is not valid UTF-8.
static const char *encoding_of(const char *bytes, size_t size)
{
    if (memchr(bytes, 0, size) ||
        (size >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0)))
        return *bytes ? "UTF-16" : "UTF-16BE";
    return utf8proc_decompose((const uint8_t *)bytes, (ssize_t)size, NULL, 0, 0) < 0
               ? "WINDOWS-1252"
               : "UTF-8";
}

static bool convert(const char *bytes, size_t size, char *text, size_t room)
{
    iconv_t converter = iconv_open("UTF-8", encoding_of(bytes, size));
    if ((intptr_t)converter == -1)
        return false;
    char *in = (char *)bytes;
    char *out = text;
    const bool whole = iconv(converter, &in, &size, &out, &room) != (size_t)-1;
    iconv_close(converter);
    return whole && strlen(text) == (size_t)(out - text);
}

char *text_decode(const char *bytes, size_t size, Error *error)
{
    char *text = memory_new(3 * size + 4, 1, error);
    if (!text)
        return NULL;
    if (!convert(bytes, size, text, 3 * size)) {
        error_record(error, ERROR_INPUT, "this is not text in UTF-8, UTF-16 or Windows-1252");
        free(text);
        return NULL;
    }
    char *out = text;
    for (const char *in = text + (strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0); *in; in++) {
        if (*in != '\r')
            *out++ = *in;
        else if (in[1] != '\n')
            *out++ = '\n';
    }
    *out = '\0';
    return text;
}

static int32_t plain_character(int32_t character, void *unused)
{
    (void)unused;
    static const int32_t primes[] = {'`',    0xb4,   0x2b9,  0x2bb,  0x2bc,  0x2bd,  0x2c8,
                                     0x2ca,  0x2cb,  0x384,  0x5f3,  0x1fbd, 0x1fbf, 0x2018,
                                     0x2019, 0x201b, 0x2032, 0x2035, 0xa78c, 0xff40};
    for (size_t i = 0; i < COUNT_OF(primes); i++)
        if (character == primes[i])
            return '\'';
    if (character == 0x201c || character == 0x201d || character == 0x201e)
        return '"';
    if (character == 0xd7) // multiplication sign
        return '*';
    if (character == 0x3001) // ideographic comma
        return ',';
    if (character == 0x200b) // a zero-width space still parts two words
        return ' ';
    const utf8proc_category_t category = utf8proc_category(character);
    if (category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP || character == 0x85)
        return '\n';
    return category == UTF8PROC_CATEGORY_ZS ? ' ' : character;
}

char *text_normalise(const char *text, Error *error)
{
    char *decoded = text_decode(text, strlen(text), error);
    if (!decoded)
        return NULL;
    uint8_t *plain = NULL;
    const ssize_t status = utf8proc_map_custom((const uint8_t *)decoded, 0, &plain,
                                               UTF8PROC_NULLTERM | UTF8PROC_COMPAT |
                                                   UTF8PROC_COMPOSE | UTF8PROC_IGNORE,
                                               plain_character, NULL);
    free(decoded);
    if (status < 0)
        error_record(error, ERROR_INPUT, "cannot read the text: %s", utf8proc_errmsg(status));
    return (char *)plain;
}

int32_t text_next_character(const char **text)
{
    int32_t character = 0;
    const ssize_t length =
        utf8proc_iterate((const uint8_t *)*text, (ssize_t)strnlen(*text, 4), &character);
    *text += length > 0 ? length : 1;
    return character;
}

int32_t text_upper_character(int32_t character)
{
    return utf8proc_toupper(character);
}

char *text_trim(char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        text[--length] = '\0';
    return text;
}

bool text_to_number(const char *text, double *number)
{
    char copy[32];
    const size_t length = strlen(text);
    if (length == 0 || length >= sizeof copy || strspn(text, "0123456789+-.,") != length)
        return false;
    memcpy(copy, text, length + 1);
    char *mark = strpbrk(copy, ",.");
    if (mark && strlen(mark + 1) == 3 && mark > copy && copy[0] != '0')
        return false; // 1,000 and 1.000 are a thousand to some and one to others
    if (mark)
        *mark = '.';
    char *end = NULL;
    *number = strtod(copy, &end);
    return end != copy && *end == '\0';
}

TextExcerpt text_excerpt(const char *text, size_t size)
{
    TextExcerpt excerpt = {0};
    size_t used = 0;
    const char *at = text;
    while (at < text + size && *at && used + sizeof "1234..." < sizeof excerpt.text) {
        const int32_t character = text_next_character(&at);
        const bool shown = character > 0 && utf8proc_category(character) != UTF8PROC_CATEGORY_CC;
        used +=
            (size_t)utf8proc_encode_char(shown ? character : '?', (uint8_t *)excerpt.text + used);
    }
    if (at < text + size && *at)
        memcpy(excerpt.text + used, "...", sizeof "...");
    return excerpt;
}

TextExcerpt text_quote(const char *text)
{
    return text_excerpt(text, strlen(text));
}

void text_append(char *buffer, size_t size, const char *format, ...)
{
    const size_t used = strlen(buffer);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(buffer + used, size - used, format, arguments);
    va_end(arguments);
}
