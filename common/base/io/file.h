// Whole files: read up to a limit, and replaced atomically.
#pragma once

#include "common/base/error.h"

#include <limits.h>
#include <stddef.h>

typedef struct {
    const void *bytes;
    size_t size;
} FilePart;

// Returns a file's contents with a NUL after them, and sets `size`. The caller frees them. The path
// "-" is standard input. Returns NULL if the file cannot be read or has over `limit` bytes.
char *file_read(const char *path, size_t limit, size_t *size, Error *error);
// Returns a file's contents as text_decode gives them, or NULL as file_read does. The caller frees
// them.
char *file_read_text(const char *path, size_t limit, Error *error);
// Writes the parts as the file's new contents. Readers see the old file or the new one, also after
// a crash or on a full disk. Once it returns, the new one survives a power cut. Writers of one path
// must take turns, since they share PATH.new.
bool file_replace(const char *path, const FilePart *parts, size_t count, Error *error);

// An environment variable that names a folder, and a path below that folder.
typedef struct {
    const char *variable, *below;
} FolderChoice;

// Gives the folder of the first choice whose variable is set. The list ends with a NULL variable.
bool file_choose_folder(const FolderChoice *choices, char folder[PATH_MAX], Error *error);
// Gives FOLDER/NAME. Fails if that is too long.
bool file_join_path(char path[PATH_MAX], const char *folder, const char *name, Error *error);
// Makes a folder and any that are missing above it, as `mkdir -p` does.
bool file_make_folders(const char *path, Error *error);
// Returns whether there is a folder at the path.
bool file_is_folder(const char *path);
