// Whole files: read up to a limit, and replaced atomically.
#pragma once

#include "common/base/error.h"

#include <limits.h>
#include <stddef.h>

typedef struct {
    const void *bytes;
    size_t size;
} FilePart;

// The contents with a NUL after them, for free(). "-" is standard input.
char *file_read(const char *path, size_t limit, size_t *size, Error *error);
// The same as UTF-8 text; see text_decode.
char *file_read_text(const char *path, size_t limit, Error *error);
// Readers see the old file or the new one, also after a crash or on a full disk. Once it returns,
// the new one survives a power cut. Writers of one path must take turns, since they share PATH.new.
bool file_replace(const char *path, const FilePart *parts, size_t count, Error *error);

typedef struct {
    const char *variable, *below;
} FolderChoice;

// From the first environment variable that is set. The list ends with a NULL variable.
bool file_choose_folder(const FolderChoice *choices, char folder[PATH_MAX], Error *error);
bool file_join_path(char path[PATH_MAX], const char *folder, const char *name, Error *error);
bool file_make_folders(const char *path, Error *error);
bool file_is_folder(const char *path);
