// Copies fields between JSON objects.
#include "app/service/snapshot/fields.h"

json_t *fields_pick(const json_t *object, const char *const *names)
{
    json_t *picked = json_object();
    for (; *names; names++)
        json_object_set(picked, *names, json_object_get(object, *names));
    return picked;
}

json_t *fields_omit(const json_t *object, const char *const *names)
{
    json_t *rest = json_deep_copy(object);
    for (; *names; names++)
        json_object_del(rest, *names);
    return rest;
}

void fields_keep(json_t **place, json_t *value)
{
    json_decref(*place);
    *place = value;
}
