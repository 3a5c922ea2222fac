// Reads and replaces whole files.
#include "common/base/io/file.h"

#include "common/base/io/text.h"
#include "common/base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_CHUNK = 65536 };

static char *read_stream(FILE *stream, size_t limit, size_t *size, Error *error)
{
    char *bytes = NULL;
    size_t capacity = 0;
    for (*size = 0;;) {
        char *grown = memory_grow(bytes, &capacity, *size + READ_CHUNK + 1, 1, error);
        if (!grown)
            break;
        bytes = grown;
        *size += fread(bytes + *size, 1, READ_CHUNK, stream);
        if (ferror(stream)) {
            error_record(error, ERROR_INPUT, "%s", strerror(errno));
            break;
        }
        if (*size > limit) {
            error_record(error, ERROR_INPUT, "too large: the limit is %zu bytes", limit);
            break;
        }
        if (feof(stream)) {
            bytes[*size] = '\0';
            return bytes;
        }
    }
    free(bytes);
    return NULL;
}

char *file_read(const char *path, size_t limit, size_t *size, Error *error)
{
    const bool is_stdin = strcmp(path, "-") == 0;
    FILE *stream = is_stdin ? stdin : fopen(path, "rbe");
    if (!stream) {
        error_record(error, ERROR_INPUT, "%s: %s", path, strerror(errno));
        return NULL;
    }
    char *bytes = read_stream(stream, limit, size, error);
    if (!is_stdin)
        fclose(stream);
    if (!bytes)
        error_add_context(error, "%s", path);
    return bytes;
}

char *file_read_text(const char *path, size_t limit, Error *error)
{
    size_t size = 0;
    char *bytes = file_read(path, limit, &size, error);
    if (!bytes)
        return NULL;
    char *text = text_decode(bytes, size, error);
    free(bytes);
    if (!text)
        error_add_context(error, "%s", path);
    return text;
}

// A rename is only in the page cache until its folder has been synced.
static bool sync_folder_of(const char *path)
{
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    const int folder = open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return false;
    const bool ok = fsync(folder) == 0;
    close(folder);
    return ok;
}

bool file_replace(const char *path, const FilePart *parts, size_t count, Error *error)
{
    char draft[PATH_MAX];
    if (snprintf(draft, sizeof draft, "%s.new", path) >= PATH_MAX)
        return FAIL(error, ERROR_INPUT, "the path is too long: %.80s...", path);
    FILE *stream = fopen(draft, "wbe");
    if (!stream)
        return FAIL(error, ERROR_FAILED, "cannot write %s: %s", path, strerror(errno));
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = fwrite(parts[i].bytes, 1, parts[i].size, stream) == parts[i].size;
    ok = ok && fflush(stream) == 0 && fsync(fileno(stream)) == 0 && rename(draft, path) == 0 &&
         sync_folder_of(path);
    if (!ok) {
        error_record(error, ERROR_FAILED, "cannot write %s: %s", path, strerror(errno));
        unlink(draft);
    }
    fclose(stream);
    return ok;
}

bool file_join_path(char path[PATH_MAX], const char *folder, const char *name, Error *error)
{
    const char *slash = *folder && folder[strlen(folder) - 1] == '/' ? "" : "/";
    return snprintf(path, PATH_MAX, "%s%s%s", folder, slash, name) < PATH_MAX ||
           FAIL(error, ERROR_INPUT, "the path is too long: %.80s...", folder);
}

bool file_choose_folder(const FolderChoice *choices, char folder[PATH_MAX], Error *error)
{
    for (const FolderChoice *choice = choices; choice->variable; choice++) {
        const char *base = getenv(choice->variable);
        if (base && *base)
            return file_join_path(folder, base, choice->below, error);
    }
    return FAIL(error, ERROR_FAILED, "there is no folder to use: set %s or HOME",
                choices->variable);
}

bool file_make_folders(const char *path, Error *error)
{
    char partial[PATH_MAX];
    if (!file_join_path(partial, path, "", error))
        return false;
    for (char *slash = strchr(partial + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (!file_is_folder(partial) && mkdir(partial, 0777) != 0 && errno != EEXIST)
            return FAIL(error, ERROR_FAILED, "cannot make %s: %s", partial, strerror(errno));
        *slash = '/';
    }
    return true;
}

bool file_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}
