// Saves the JPEG of a result as it is, or as a PNG.
#include "app/cli/save_picture.h"

#include "app/core/request.h"
#include "app/display/pictures.h"
#include "common/base/io/file.h"
#include "common/base/io/text.h"
#include "common/picture/picture_file.h"
#include "controller/history/record.h"

#include <string.h>
#include <strings.h>

static bool has_ending(const char *path, const char *ending)
{
    const char *own = strrchr(path, '.');
    return own && strcasecmp(own, ending) == 0;
}

static bool write_picture(const char *encoded, const char *path, Error *error)
{
    size_t size = 0;
    uint8_t *jpeg = pictures_decode_bytes(encoded ? encoded : "", &size, error);
    if (!jpeg)
        return false;
    Picture picture = {0};
    const bool ok = has_ending(path, ".png")
                        ? picture_decode(jpeg, size, INT_MAX, &picture, error) &&
                              picture_write_png(&picture, path, error)
                        : file_replace(path, &(FilePart){jpeg, size}, 1, error);
    picture_release(&picture);
    free(jpeg);
    return ok;
}

bool save_picture(Session *session, Printer *printer, json_t *parameters, Error *error)
{
    const char *given = request_text(parameters, "file");
    char path[PATH_MAX] = "";
    text_append(path, sizeof path, "%s", given ? given : "picture.jpg");
    if (!has_ending(path, ".jpg") && !has_ending(path, ".jpeg") && !has_ending(path, ".png"))
        return FAIL(error, ERROR_INPUT, "a picture's name must end in .jpg or .png, unlike \"%s\"",
                    text_quote(path).text);
    json_object_del(parameters, "file");
    json_t *result = NULL;
    const bool ok = follow_to_result(session, printer, parameters, &result, error) &&
                    write_picture(request_text(result, "jpeg"), path, error);
    if (ok) {
        json_object_del(result, "jpeg");
        json_object_set_new(result, "file", record_text(path));
        print_result(printer, result);
    }
    json_decref(result);
    return ok;
}
