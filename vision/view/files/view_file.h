// The view file, which `fourfold learn` writes and `fourfold scan --view` reads.
#pragma once

#include "vision/view/files/picture_set.h"
#include "vision/view/files/scene.h"
#include "vision/view/files/slivers.h"
#include "vision/view/read.h"
#include "vision/view/shift.h"

enum { VIEW_FILE_VERSION = 1, VIEW_FILE_BYTES_MAX = 4 << 20 };

typedef struct {
    PictureName name;
    int width, height; // of its pictures, as picture_set_read gives them
    View view;
    Landmarks landmarks;
    ViewScene scene;
    Slivers slivers;
    int example_count;
    ViewExample examples[VIEW_EXAMPLES_MAX];
} LearntCamera;

// It takes over a megabyte, so it belongs on the heap.
typedef struct {
    int size; // of the cube
    int count;
    LearntCamera cameras[PICTURE_SET_MAX];
} ViewFile;

// Fills the file from its text, and fits each view. Returns false if the text is no view file.
bool view_file_parse(const char *text, ViewFile *file, Error *error);
// Reads the file as view_file_parse does. An error names the path.
bool view_file_load(const char *path, ViewFile *file, Error *error);
// Writes the file. What was at the path stays whole if that fails.
bool view_file_save(const ViewFile *file, const char *path, Error *error);
// Fills a frame for each of the file's cameras, from that camera's picture. The file must outlive
// the frames.
void view_file_sample(const ViewFile *file, const Picture *pictures, ViewFrame *frames);
