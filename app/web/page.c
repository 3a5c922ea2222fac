// Embeds the console's files in the program.
// The Makefile lists app/web/page/ in PAGE_FILES, as PAGE_FILE(NAME, PATH) for each.
#include "app/web/page.h"

#include "common/base/embed.h"
#include "common/base/memory.h"

#include <string.h>

#ifndef PAGE_FILES // for tools that read this file without the Makefile
#define PAGE_FILES PAGE_FILE(page_index, "index.html")
#endif

#define PAGE_FILE(name, path) EMBED(name, "app/web/page/" path);
PAGE_FILES
#undef PAGE_FILE

#define PAGE_FILE(name, path) {"/" path, name, name##_end},
static const PageFile FILES[] = {PAGE_FILES};

const PageFile *page_file(const char *url)
{
    const char *path = strcmp(url, "/") == 0 ? "/index.html" : url;
    for (const PageFile *file = FILES; file < FILES + COUNT_OF(FILES); file++)
        if (strcmp(file->path, path) == 0)
            return file;
    return NULL;
}

const char *page_type(const PageFile *file)
{
    const char *ending = strrchr(file->path, '.');
    if (strcmp(ending, ".js") == 0)
        return "text/javascript; charset=utf-8";
    if (strcmp(ending, ".css") == 0)
        return "text/css; charset=utf-8";
    if (strcmp(ending, ".svg") == 0)
        return "image/svg+xml";
    return "text/html; charset=utf-8";
}
