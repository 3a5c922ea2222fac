// Tests of writing animated GIFs, which giflib reads back.
#include "common/base/io/file.h"
#include "common/picture/gif_file.h"
#include "tests/support/support.h"

#include <gif_lib.h>

enum { WIDTH = 64, HEIGHT = 48, FRAMES = 3 };

// Returns one channel of a test frame: a flat background, and a moving patch of more colours than a
// palette holds.
static uint8_t level_at(int frame, int x, int y, int channel)
{
    const int own[] = {8 * (x - 8 * frame), 8 * y, 100};
    return (uint8_t)(own[0] >= 0 && own[0] < 256 && own[1] < 256 ? own[channel]
                                                                 : 37 + 50 * channel);
}

static void check_frame(const SavedImage *image, int frame, GifColorType *screen)
{
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        if (image->RasterBits[i] != 255)
            screen[i] = image->ImageDesc.ColorMap->Colors[image->RasterBits[i]];
        if (i / WIDTH >= 32)
            assert_memory_equal(&screen[i], ((uint8_t[]){37, 87, 137}), 3);
        assert_in_range(abs(screen[i].Red - level_at(frame, i % WIDTH, i / WIDTH, 0)), 0, 16);
        assert_in_range(abs(screen[i].Green - level_at(frame, i % WIDTH, i / WIDTH, 1)), 0, 16);
    }
}

TEST(frames_play_back_with_their_times_and_flat_colours_exact)
{
    char path[PATH_MAX];
    Picture picture;
    GifFile *gif = gif_file_new(WIDTH, HEIGHT, &error);
    assert_ok(gif && picture_create(&picture, WIDTH, HEIGHT, &error) &&
              file_join_path(path, scratch_folder(), "film.gif", &error));
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int i = 0; i < 3 * WIDTH * HEIGHT; i++)
            picture_at(&picture, i / 3 % WIDTH, i / 3 / WIDTH)[i % 3] =
                level_at(frame, i / 3 % WIDTH, i / 3 / WIDTH, i % 3);
        assert_ok(gif_file_add(gif, &picture, 40 * (1 + frame), &error));
    }
    assert_ok(gif_file_save(gif, path, &error));
    gif_file_free(gif);
    picture_release(&picture);

    static GifColorType screen[WIDTH * HEIGHT];
    GifFileType *read = DGifOpenFileName(path, NULL);
    assert_ok(read && DGifSlurp(read) == GIF_OK && read->ImageCount == FRAMES);
    for (int frame = 0; frame < FRAMES; frame++) {
        GraphicsControlBlock control;
        DGifSavedExtensionToGCB(read, frame, &control);
        assert_int_equal(control.DelayTime, 4 * (1 + frame));
        assert_int_equal(control.TransparentColor, 255);
        check_frame(&read->SavedImages[frame], frame, screen);
    }
    DGifCloseFile(read, NULL);
}

RUN_TESTS(CASE(frames_play_back_with_their_times_and_flat_colours_exact))
