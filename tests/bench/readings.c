// Finds the stickers in a folder of examples, as `fourfold learn` does, and prints what each one
// reads. A line is a place that a camera sees: its share of the picture, and for each
// example a word with the sticker's colour and its reading, such as Rb3241e. Unlike `learn`, it
// takes cameras that see too little to read a cube.
//
// usage: readings FOLDER
#include "vision/view/learning/example_folder.h"
#include "vision/view/locate.h"

#include <stdio.h>

static void print_place(const ExampleFolder *examples, const Picture *pictures, const Patch *patch,
                        int place)
{
    printf("%f", (double)patch->area);
    for (int i = 0; i < examples->count; i++) {
        uint8_t rgb[3];
        patch_sample(patch, &pictures[i], rgb);
        printf(" %c%02x%02x%02x", FACE_LETTERS[examples->cubes[i].colour[place]], rgb[0], rgb[1],
               rgb[2]);
    }
    putchar('\n');
}

int main(int count, char **words)
{
    static ExampleFolder examples;
    static View view;
    Error error = {.message = "usage: readings FOLDER"};
    bool ok = count == 2 && example_folder_load(words[1], &examples, &error);
    for (int camera = 0; ok && camera < examples.cameras; camera++) {
        ok = view_locate(examples.pictures[camera], examples.cubes, examples.count, &view, &error);
        for (int place = 0; ok && place < sticker_count(view.size); place++)
            if (view_sees(&view, place))
                print_place(&examples, examples.pictures[camera], &view.patches[place], place);
    }
    example_folder_release(&examples);
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    return !ok;
}
