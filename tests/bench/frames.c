// Writes what a twin's cameras see of random cubes, in the folders that `fourfold learn` takes:
// FOLDER/01 and so on, each with a picture for each camera and the state in `expected`. The arms
// stay in their starting pose. Prints the mean milliseconds of CPU time for drawing a frame.
//
// usage: frames RIG SEED COUNT FOLDER
#include "common/base/io/file.h"
#include "common/picture/picture_file.h"
#include "common/puzzle/pieces.h"
#include "twin/twin.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static clock_t drawing_ticks;

static bool write_frame(Camera *camera, const char *name, const char *folder, Error *error)
{
    Frame frame;
    char file[RIG_NAME_MAX + sizeof ".png"];
    char path[PATH_MAX];
    const char *space = strrchr(name, ' '); // as in "camera upper"
    snprintf(file, sizeof file, "%s.png", space ? space + 1 : name);
    drawing_ticks -= clock();
    if (!camera->frame_after(camera, 0, &frame, error))
        return false;
    drawing_ticks += clock();
    const Picture picture = {frame.width, frame.height, frame.stride, frame.bytes};
    const bool ok =
        file_join_path(path, folder, file, error) && picture_write_png(&picture, path, error);
    camera->give_back(camera, &frame);
    return ok;
}

static bool write_example(const Rig *rig, Twin *twin, const Cube *cube, const char *folder,
                          Error *error)
{
    char state[STICKERS_MAX + 1];
    char path[PATH_MAX];
    size_t length = 0;
    for (int sticker = 0; sticker < sticker_count(cube->size); sticker++)
        state[length++] = FACE_LETTERS[cube->colour[sticker]];
    state[length++] = '\n';
    twin_load_cube(twin, cube);
    bool ok = file_make_folders(folder, error) && file_join_path(path, folder, "expected", error) &&
              file_replace(path, &(FilePart){state, length}, 1, error);
    for (int i = 0; ok && i < rig->cameras.count; i++)
        ok = write_frame(twin_camera(twin, i), rig->cameras.at[i].name, folder, error);
    return ok;
}

int main(int count, char **words)
{
    static Rig rig;
    Error error = {.message = "usage: frames RIG SEED COUNT FOLDER"};
    if (count != 5 || !rig_load(words[1], 0, &rig, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 2;
    }
    Random random = {.state = strtoull(words[2], NULL, 10)};
    const long examples = strtol(words[3], NULL, 10);
    Clock virtual_clock = {.is_virtual = true};
    Cube cube = cube_solved(rig.kinematics.size);
    Twin *twin = twin_new(&rig, &virtual_clock, &cube, random.state, &error);
    bool ok = twin;
    for (long example = 1; ok && example <= examples; example++) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%s/%02ld", words[4], example);
        cube = pieces_random_cube(cube.size, &random);
        ok = write_example(&rig, twin, &cube, folder, &error);
    }
    twin_free(twin);
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("%.2f\n",
           1e3 * (double)drawing_ticks / CLOCKS_PER_SEC / (double)(examples * rig.cameras.count));
    return 0;
}
