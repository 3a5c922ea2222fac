// Puts the places and turns of a scan's photos into words and JSON.
#include "app/commands/solving/scan_report.h"

#include "common/base/io/text.h"
#include "controller/history/record.h"
#include "vision/photos/folder.h"

static void tell_of_places(App *app, const char *source, const Scan *scan)
{
    char message[FACE_COUNT * (NAME_MAX + 8) + 64] = "the photos fit together as";
    json_t *files = scan_report_files(source, scan);
    for (size_t face = 0; face < json_array_size(files); face++)
        text_append(message, sizeof message, "%s %c %s", face ? "," : "", FACE_LETTERS[face],
                    json_string_value(json_array_get(files, face)));
    json_decref(files);
    text_append(message, sizeof message, "; hold the cube with U on top and F in front");
    app_notice(app, message);
    if (scan->rests_on_order)
        app_notice(app, "the photos were taken to be not mirrored; if all are, they show another "
                        "cube");
}

void scan_report_tell(App *app, const char *source, const Scan *scan)
{
    if (scan->turns.order) {
        tell_of_places(app, source, scan);
        return;
    }
    char message[160] = "";
    if (scan->rests_on_upright)
        text_append(message, sizeof message,
                    "the photos were taken to be upright; if some are not, they show another cube");
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        if (scan->turns.quarters[face])
            text_append(message, sizeof message, "%s %c by %d",
                        message[0] ? "," : "turned photos clockwise, in degrees:",
                        FACE_LETTERS[face], 90 * scan->turns.quarters[face]);
    if (message[0])
        app_notice(app, message);
    if (scan->rests_on_order)
        app_notice(app, "the faces were taken to be in their places and not mirrored; if some "
                        "are not, they show another cube");
}

static json_t *by_face(const Scan *scan, const uint8_t by_photo[FACE_COUNT])
{
    uint8_t photos[FACE_COUNT];
    turns_pictures(scan->turns, photos);
    json_t *list = json_array();
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        json_array_append_new(list, json_integer(by_photo[photos[face]]));
    return list;
}

json_t *scan_report_turns(const Scan *scan)
{
    return by_face(scan, scan->turns.quarters);
}

json_t *scan_report_photos(const Scan *scan)
{
    return by_face(scan, (uint8_t[]){0, 1, 2, 3, 4, 5});
}

json_t *scan_report_files(const char *source, const Scan *scan)
{
    PhotoFolder folder;
    if (!photo_folder_list(source, &folder, &(Error){0}))
        return NULL;
    uint8_t photos[FACE_COUNT];
    turns_pictures(scan->turns, photos);
    json_t *list = json_array();
    for (Face face = FACE_U; face < FACE_COUNT; face++)
        json_array_append_new(list, record_text(folder.names[photos[face]]));
    return list;
}
