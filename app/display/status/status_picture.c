// Lays the display out from top to bottom: the title, the figure, and as much detail as fits.
#include "app/display/status/status_picture.h"

#include "common/picture/opencv.h"

#include <string.h>

// A large screen shows a small picture enlarged, which costs the solver less.
enum { PICTURE_SIDE_MOST = 480, LINE_PIXELS_LEAST = 11 };

static const uint8_t WHITE[3] = {255, 255, 255};
static const uint8_t MOOD_RGB[][3] = {[MOOD_PLAIN] = {150, 200, 255},
                                      [MOOD_WAITING] = {255, 210, 0},
                                      [MOOD_GOOD] = {60, 255, 90},
                                      [MOOD_BAD] = {255, 70, 60}};

static int most_of(int one, int other)
{
    return one > other ? one : other;
}

// Copies the words that fit one line, and returns the rest of the text.
static const char *take_line(const char *text, size_t room, char *line)
{
    size_t length = strnlen(text, room);
    size_t space = length;
    while (text[length] && space > 0 && text[space] != ' ')
        space--;
    length = space ? space : length;
    memcpy(line, text, length);
    line[length] = '\0';
    return text + length + strspn(text + length, " ");
}

static bool draw_detail(Picture *picture, const char *text, int top, int line_pixels, Error *error)
{
    const size_t room = (size_t)most_of(1, 8 * picture->width / (5 * line_pixels));
    for (; *text && top + line_pixels <= picture->height; top += line_pixels) {
        char line[sizeof((StatusView *)0)->detail];
        text = take_line(text, room, line);
        const int box[] = {0, top, picture->width, line_pixels};
        if (*line && !opencv_draw_in_box(picture, line, box, WHITE, error))
            return false;
    }
    return true;
}

static bool draw_view(Picture *picture, const StatusView *view, Error *error)
{
    const int width = picture->width;
    const int height = picture->height;
    const int shorter = width < height ? width : height;
    const int line_pixels = most_of(LINE_PIXELS_LEAST, shorter / 9);
    const int title_pixels = most_of(LINE_PIXELS_LEAST, shorter / (*view->figure ? 5 : 4));
    if (*view->figure && height < 2 * LINE_PIXELS_LEAST)
        return opencv_draw_in_box(picture, view->figure, (int[]){0, 0, width, height}, WHITE,
                                  error);
    const int title[] = {0, 0, width, title_pixels};
    if (*view->title &&
        !opencv_draw_in_box(picture, view->title, title, MOOD_RGB[view->mood], error))
        return false;
    int top = title_pixels + height / 32;
    if (*view->figure) {
        // The detail gets only what the figure can spare.
        const int left = height - top;
        const int lines = left / (3 * line_pixels);
        const int figure[] = {0, top, width, left - lines * line_pixels - height / 32};
        if (!opencv_draw_in_box(picture, view->figure, figure, WHITE, error))
            return false;
        top = height - lines * line_pixels;
    } else if (height - top < 2 * line_pixels) {
        top = most_of(title_pixels - 1, height - 2 * line_pixels);
    }
    return draw_detail(picture, view->detail, top, line_pixels, error);
}

bool status_picture_show(Framebuffer *screen, const StatusView *view, int quarters, Error *error)
{
    const FramebufferSize size = framebuffer_size(screen);
    const int shorter = size.width < size.height ? size.width : size.height;
    const int factor = 1 + (shorter - 1) / PICTURE_SIDE_MOST;
    const int width = (quarters % 2 ? size.height : size.width) / factor;
    const int height = (quarters % 2 ? size.width : size.height) / factor;
    Picture upright = {0};
    Picture turned = {0};
    const bool ok = picture_create(&upright, width, height, error) &&
                    draw_view(&upright, view, error) &&
                    opencv_rotate(&upright, false, quarters, &turned, error) &&
                    framebuffer_show(screen, &turned, factor, error);
    picture_release(&upright);
    picture_release(&turned);
    return ok;
}
