// What the robot's display says, as it follows from the robot's events.
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum { MOOD_PLAIN, MOOD_WAITING, MOOD_GOOD, MOOD_BAD } Mood;

// It starts zeroed. Its texts may be in UTF-8.
typedef struct {
    Mood mood;
    char title[32]; // a word or two
    char figure[16]; // drawn large: a time, a countdown or DNF. It may be empty
    char detail[256];
    bool is_timing; // the figure is then the time since `zero_ns`
    int64_t zero_ns; // on the real clock
    bool has_result; // which stays until something else happens
} StatusView;

// Brings the view up to date with an event of docs/reference/socket.md, which came at `now_ns`. A
// `result` may also be that of `run`. Returns whether the event concerns the view.
bool status_view_take(StatusView *view, const json_t *event, int64_t now_ns);
// Moves a running timer on to this time.
void status_view_tick(StatusView *view, int64_t now_ns);
