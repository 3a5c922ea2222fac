// How each kind of result is laid out for people.
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <string.h>

static inline const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static inline bool text_is(const json_t *object, const char *key, const char *text)
{
    return strcmp(text_of(object, key), text) == 0;
}

static inline double number_of(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static inline bool flag_of(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

static inline const char *moves_word(const json_t *object)
{
    return number_of(object, "length") == 1 ? "move" : "moves";
}

typedef void ResultFormat(const json_t *result);

// cubes.c
ResultFormat print_plan, print_solve, print_explain, print_show, print_scan, print_scramble,
    print_tables, print_bench;
void print_actions(FILE *stream, const json_t *actions);
// domino.c
ResultFormat print_census, print_tutor;
// robot.c
ResultFormat print_run, print_home, print_jog, print_status, print_doctor, print_acknowledgement;
// Passes over an event that it has no words for.
void print_robot_event(const json_t *event);
// history.c
ResultFormat print_attempt, print_history, print_replay;
// calibration.c
ResultFormat print_calibration;
