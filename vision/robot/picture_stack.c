// Finds the grid once, in the mean of a stack of pictures, and samples each picture there.
#include "vision/robot/picture_stack.h"

#include "common/base/memory.h"
#include "vision/refusal/picture_fault.h"

#include <string.h>

// A pixel is still if it changes by under a third of its level, or by no more than noise does.
enum { STILL_SHARE = 3, NOISE_LEVELS = 24 };
// One picture can show the grid if at most a quarter of the face is hidden.
enum { HIDDEN_SHARE = 4 };

bool picture_stack_add(PictureStack *stack, const Picture *picture, const int *stickers, int size,
                       Error *error)
{
    if (stack->count && (picture->width != stack->items->picture.width ||
                         picture->height != stack->items->picture.height))
        return FAIL(error, ERROR_FAILED, "the camera's pictures changed their size");
    StackedPicture *items =
        memory_grow(stack->items, &stack->capacity, stack->count + 1, sizeof *items, error);
    if (!items)
        return false;
    stack->items = items;
    StackedPicture *item = &items[stack->count];
    if (!picture_create(&item->picture, picture->width, picture->height, error))
        return false;
    stack->count++;
    memcpy(item->stickers, stickers, (size_t)size * (size_t)size * sizeof *stickers);
    for (int y = 0; y < picture->height; y++)
        memcpy(picture_at(&item->picture, 0, y), picture_at(picture, 0, y),
               3 * (size_t)picture->width);
    return true;
}

// Gives the mean of one pixel over the stack, or black if it is still. A finger that waits beside
// the cube never changes, and would otherwise pass for one more sticker.
static void mean_pixel(const PictureStack *stack, size_t at, uint8_t mean[3])
{
    size_t sums[3] = {0};
    int change = 0;
    int brightest = 0;
    for (size_t channel = 0; channel < 3; channel++) {
        int least = UINT8_MAX;
        int most = 0;
        for (const StackedPicture *item = stack->items; item < stack->items + stack->count;
             item++) {
            const int level = item->picture.pixels[at + channel];
            sums[channel] += (size_t)level;
            least = level < least ? level : least;
            most = level > most ? level : most;
        }
        change = most - least > change ? most - least : change;
        brightest = most > brightest ? most : brightest;
    }
    const bool changes = change * STILL_SHARE > brightest && change > NOISE_LEVELS;
    for (size_t channel = 0; channel < 3; channel++)
        mean[channel] = (uint8_t)(changes ? sums[channel] / stack->count : 0);
}

// The fallback for a camera that saw the same colours each time, so that its mean picture is black.
static bool find_in_one_picture(PictureStack *stack, const Readings *readings, Error *error)
{
    const int size = readings->size;
    for (const StackedPicture *item = stack->items; item < stack->items + stack->count; item++)
        if (HIDDEN_SHARE * __builtin_popcount(face_hidden(item->stickers, size)) <= size * size &&
            face_find(&item->picture, item->stickers, readings, &stack->grid, error))
            return true;
    return false;
}

static bool find_grid(PictureStack *stack, Readings *readings, Error *error)
{
    const Picture *first = &stack->items->picture;
    int shown[SIZE_LARGEST * SIZE_LARGEST];
    for (int place = 0; place < readings->size * readings->size; place++) {
        shown[place] = -1;
        for (size_t i = 0; i < stack->count; i++)
            shown[place] = stack->items[i].stickers[place] >= 0 ? 0 : shown[place];
    }
    Picture mean;
    if (!picture_create(&mean, first->width, first->height, error))
        return false;
    for (size_t at = 0; at < mean.stride * (size_t)mean.height; at += 3)
        mean_pixel(stack, at, &mean.pixels[at]);
    stack->has_grid = face_find(&mean, shown, readings, &stack->grid, error) ||
                      find_in_one_picture(stack, readings, error);
    if (!stack->has_grid) // the mean is black wherever nothing changed, which is no fault
        error_record(error, ERROR_FAILED, "found no %dx%d grid of stickers; %s", readings->size,
                     readings->size, picture_fault_of_missing_face(first));
    stack->frame = (uint8_t)readings->frames;
    readings->frames += stack->has_grid;
    picture_release(&mean);
    return stack->has_grid;
}

static void drop_pictures(PictureStack *stack)
{
    while (stack->count)
        picture_release(&stack->items[--stack->count].picture);
}

bool picture_stack_read(PictureStack *stack, Readings *readings, Error *error)
{
    bool ok = !stack->count || stack->has_grid || find_grid(stack, readings, error);
    for (size_t i = 0; ok && i < stack->count; i++) {
        ok = readings->count + SIZE_LARGEST * SIZE_LARGEST <= READINGS_MAX ||
             FAIL(error, ERROR_FAILED, "too many readings: the limit is %d", READINGS_MAX);
        if (ok)
            face_sample_into(&stack->items[i].picture, &stack->grid, stack->items[i].stickers,
                             stack->frame, readings);
    }
    drop_pictures(stack);
    return ok;
}

void picture_stack_release(PictureStack *stack)
{
    drop_pictures(stack);
    free(stack->items);
}
