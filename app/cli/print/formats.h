// How each kind of result is printed for people, and helpers that read its fields.
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <string.h>

// Returns a field's text, or "" if it has none.
static inline const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

// Returns whether a field has this text.
static inline bool text_is(const json_t *object, const char *key, const char *text)
{
    return strcmp(text_of(object, key), text) == 0;
}

// Returns a field's number, or 0.
static inline double number_of(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

// Returns whether a field is true.
static inline bool flag_of(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

// Returns "move" or "moves", to go with the object's length.
static inline const char *moves_word(const json_t *object)
{
    return number_of(object, "length") == 1 ? "move" : "moves";
}

// Prints a result, which it only borrows.
typedef void ResultFormat(const json_t *result);

// cubes.c
ResultFormat print_plan, print_solve, print_explain, print_show, print_scan, print_scramble,
    print_tables, print_bench, print_patterns, print_learn;
// Prints a plan's actions, one on a line.
void print_actions(FILE *stream, const json_t *actions);
// domino.c
ResultFormat print_census, print_tutor;
// robot.c
ResultFormat print_run, print_home, print_jog, print_status, print_doctor, print_acknowledgement;
ResultFormat print_flash, print_disable;
// Prints an event of the robot on standard error, unless there are no words for it.
void print_robot_event(const json_t *event);
// history.c
ResultFormat print_attempt, print_history, print_sweep, print_replay;
// Prints how a series stands on standard error.
void print_series_event(const json_t *event);
// setups.c
ResultFormat print_setup_comparison;
// Prints a list of set-ups as a table, and plots their times against their failures.
void print_setups(const json_t *setups);
// calibration.c
ResultFormat print_calibration;
// bringup.c
ResultFormat print_init, print_devices, print_input, print_motor_test, print_output_test,
    print_picture;
