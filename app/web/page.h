// The console's files, which are compiled into the program.
#pragma once

typedef struct {
    const char *path;
    const char *bytes, *end;
} PageFile;

// Returns the file at a URL's path, or NULL if there is none.
const PageFile *page_file(const char *url);
// Returns the file's content type, by its name.
const char *page_type(const PageFile *file);
