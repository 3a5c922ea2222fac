// Finds a framebuffer, and converts pictures to its pixels.
//
// It writes to the device, and does not map it. Drivers of small screens send mapped memory only
// now and then: ssd1307fb once a second.
#include "common/picture/framebuffer/framebuffer.h"

#include "common/base/io/file.h"
#include "common/base/io/text.h"
#include "common/base/memory.h"
#include "common/picture/framebuffer/fbdev.h"

#include <errno.h>
#include <glob.h>
#include <string.h>

enum { SIDE_LEAST = 16, SIDE_MOST = 8192, LIT_LEVEL = 128 };

struct Framebuffer {
    int file;
    struct fb_var_screeninfo mode;
    struct fb_fix_screeninfo memory;
    uint8_t *rows; // the visible ones, as they were last written
    uint8_t *row; // the one that is being made
    bool is_written;
};

bool framebuffer_find(const char *sys, const char *device, char path[PATH_MAX], Error *error)
{
    *path = '\0';
    if (*device == '/') {
        text_append(path, PATH_MAX, "%s", device);
        return true;
    }
    char pattern[PATH_MAX];
    if (!file_join_path(pattern, sys, "class/graphics/fb[0-9]*/name", error))
        return false;
    Error list = {0};
    int matches = 0;
    glob_t files = {0};
    glob(pattern, 0, NULL, &files);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        char *text = file_read_text(files.gl_pathv[i], 4096, &(Error){0});
        const char *name = text ? text_trim(text) : "";
        *strrchr(files.gl_pathv[i], '/') = '\0';
        const char *node = strrchr(files.gl_pathv[i], '/') + 1;
        error_append(&list, " /dev/%s (%s)", node, name);
        if ((strcasestr(name, device) || strcmp(node, device) == 0) && matches++ == 0)
            text_append(path, PATH_MAX, "/dev/%s", node);
        free(text);
    }
    globfree(&files);
    if (matches == 1)
        return true;
    return FAIL(error, ERROR_FAILED, "%d screens match %s; there are:%s. %s", matches,
                text_quote(device).text, *list.message ? list.message : " none",
                matches ? "Give the path of one"
                        : "Add the screen's dtoverlay to /boot/firmware/config.txt, and restart");
}

static bool fail_to_open(const char *path, Error *error)
{
    const int cause = errno;
    const char *remedy = "give a path such as /dev/fb1";
    if (cause == ENOENT || cause == ENODEV)
        remedy = "add the screen's dtoverlay to /boot/firmware/config.txt, and restart";
    if (cause == EACCES || cause == EPERM)
        remedy = "run sudo adduser $USER video, and log in again";
    return FAIL(error, ERROR_FAILED, "%s: %s; %s", path,
                cause == ENOTTY ? "this is no framebuffer" : strerror(cause), remedy);
}

static bool has_known_pixels(const Framebuffer *framebuffer)
{
    const unsigned bits = framebuffer->mode.bits_per_pixel;
    const unsigned visual = framebuffer->memory.visual;
    if (framebuffer->memory.type != FB_TYPE_PACKED_PIXELS)
        return false;
    if (bits == 1)
        return visual == FB_VISUAL_MONO01 || visual == FB_VISUAL_MONO10;
    return (bits == 16 || bits == 24 || bits == 32) &&
           (visual == FB_VISUAL_TRUECOLOR || visual == FB_VISUAL_DIRECTCOLOR);
}

static bool check_layout(const Framebuffer *framebuffer, const char *path, Error *error)
{
    const struct fb_var_screeninfo *mode = &framebuffer->mode;
    if (!has_known_pixels(framebuffer))
        return FAIL(error, ERROR_FAILED,
                    "%s has %u bits a pixel, in a format that fourfold cannot draw; run fbset -fb "
                    "%s -depth 16",
                    path, mode->bits_per_pixel, path);
    const uint64_t row_bits = ((uint64_t)mode->xoffset + mode->xres) * mode->bits_per_pixel;
    if (mode->xres < SIDE_LEAST || mode->yres < SIDE_LEAST || mode->xres > SIDE_MOST ||
        mode->yres > SIDE_MOST || row_bits > 8 * (uint64_t)framebuffer->memory.line_length)
        return FAIL(error, ERROR_FAILED,
                    "%s has %u by %u pixels, but each side must have %d to %d; check its dtoverlay",
                    path, mode->xres, mode->yres, SIDE_LEAST, SIDE_MOST);
    return true;
}

Framebuffer *framebuffer_open(const char *path, Error *error)
{
    Framebuffer *framebuffer = memory_new(1, sizeof *framebuffer, error);
    if (!framebuffer)
        return NULL;
    framebuffer->file = fbdev_open(path, &framebuffer->mode, &framebuffer->memory);
    if (framebuffer->file < 0) {
        fail_to_open(path, error);
        goto fail;
    }
    if (!check_layout(framebuffer, path, error))
        goto fail;
    const size_t row_bytes = framebuffer->memory.line_length;
    framebuffer->rows = memory_new(framebuffer->mode.yres + 1, row_bytes, error);
    if (!framebuffer->rows)
        goto fail;
    framebuffer->row = framebuffer->rows + framebuffer->mode.yres * row_bytes;
    return framebuffer;

fail:
    framebuffer_free(framebuffer);
    return NULL;
}

void framebuffer_free(Framebuffer *framebuffer)
{
    if (!framebuffer)
        return;
    if (framebuffer->file >= 0)
        fbdev_close(framebuffer->file);
    free(framebuffer->rows);
    free(framebuffer);
}

FramebufferSize framebuffer_size(const Framebuffer *framebuffer)
{
    const struct fb_var_screeninfo *mode = &framebuffer->mode;
    return (FramebufferSize){(int)mode->xres, (int)mode->yres, (int)mode->bits_per_pixel};
}

// Returns a level from 0 to 255, scaled to its field and in its place.
static uint32_t in_field(unsigned level, const struct fb_bitfield *field)
{
    const uint64_t most = (UINT64_C(1) << field->length) - 1;
    return (uint32_t)((level * most + 127) / 255 << field->offset);
}

static uint32_t pixel_of(const Framebuffer *framebuffer, const uint8_t rgb[3])
{
    const struct fb_var_screeninfo *mode = &framebuffer->mode;
    if (mode->bits_per_pixel > 1)
        return in_field(rgb[0], &mode->red) | in_field(rgb[1], &mode->green) |
               in_field(rgb[2], &mode->blue) | in_field(255, &mode->transp);
    const bool is_lit = rgb[0] >= LIT_LEVEL || rgb[1] >= LIT_LEVEL || rgb[2] >= LIT_LEVEL;
    return is_lit == (framebuffer->memory.visual == FB_VISUAL_MONO10);
}

// The lowest byte comes first. With 1 bit a pixel, the lowest bit is the leftmost pixel.
static void put_pixel(uint8_t *row, size_t x, unsigned bits, uint32_t pixel)
{
    if (bits == 1)
        row[x / 8] |= (uint8_t)(pixel << x % 8);
    for (size_t byte = 0; byte < bits / 8; byte++)
        row[x * (bits / 8) + byte] = (uint8_t)(pixel >> 8 * byte);
}

// Makes the screen's row from row `y` of the picture.
static void make_row(Framebuffer *framebuffer, const Picture *picture, int y, int factor)
{
    static const uint8_t black[3] = {0};
    const struct fb_var_screeninfo *mode = &framebuffer->mode;
    memset(framebuffer->row, 0, framebuffer->memory.line_length);
    uint32_t pixel = 0;
    for (int x = 0; x < (int)mode->xres; x++) {
        const bool is_inside = x / factor < picture->width && y < picture->height;
        if (x % factor == 0)
            pixel = pixel_of(framebuffer, is_inside ? picture_at(picture, x / factor, y) : black);
        put_pixel(framebuffer->row, mode->xoffset + (size_t)x, mode->bits_per_pixel, pixel);
    }
}

// It is one write, because ssd1307fb sends the whole screen for each.
bool framebuffer_show(Framebuffer *framebuffer, const Picture *picture, int factor, Error *error)
{
    const size_t row_bytes = framebuffer->memory.line_length;
    size_t first = 0;
    size_t end = 0; // of the bytes of the rows that have changed
    for (int y = 0; y < (int)framebuffer->mode.yres; y++) {
        const size_t at = (size_t)y * row_bytes;
        if (y % factor == 0)
            make_row(framebuffer, picture, y / factor, factor);
        if (framebuffer->is_written &&
            memcmp(framebuffer->rows + at, framebuffer->row, row_bytes) == 0)
            continue;
        memcpy(framebuffer->rows + at, framebuffer->row, row_bytes);
        first = end ? first : at;
        end = at + row_bytes;
    }
    if (!end)
        return true;
    const off_t offset = (off_t)(framebuffer->mode.yoffset * row_bytes + first);
    const ssize_t written =
        fbdev_write(framebuffer->file, framebuffer->rows + first, end - first, offset);
    framebuffer->is_written = written == (ssize_t)(end - first);
    return framebuffer->is_written ||
           FAIL(error, ERROR_FAILED, "cannot write to the screen: %s; check its wires",
                strerror(written < 0 ? errno : ENOSPC));
}
