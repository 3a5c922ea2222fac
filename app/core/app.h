// The application: one opaque object for all that outlasts a command. It has the solver's tables
// (tables.h), the robot (robot.h), the robot's status, and the place where events go.
#pragma once

#include "app/core/events.h"
#include "app/display/previews.h"
#include "common/base/cancel.h"
#include "controller/robot/robot.h"

typedef struct App App;

// Returns the application of a command that works alone, for app_free, or NULL with the error set.
App *app_new(EventSink sink, Error *error);
// Returns the service's application, for app_free, or NULL. It copies the daemon's options.
App *app_new_service(EventSink sink, const json_t *options, Error *error);
// Returns the application of a background job, for app_free, or NULL. It shares the tables and the
// previews of `service`, which must outlive it. It has no robot, so it can move nothing.
App *app_new_job(EventSink sink, App *service, Error *error);
// Closes the robot and frees the application, which may be NULL.
void app_free(App *app);

// Returns whether this is the service's application.
bool app_is_service(const App *app);
// Returns the robot, which stays the application's, and has no rig until app_open_robot gives it
// one. Returns NULL to a background job.
Robot *app_robot(App *app);
// Returns the cameras' previews, which any thread may use. They stay the application's.
Previews *app_previews(App *app);
// Names a variable that a signal handler sets to its signal's number, to stop real motors. Call it
// before the robot is opened.
void app_set_stop_signal(App *app, const atomic_int *signal);
// Returns the number of the signal that has come, or 0.
int app_stop_signal(const App *app);
// Takes over the console's address, a string for free(). For the main thread.
void app_set_console_url(App *app, char *url);
// Returns the console's address, or NULL if there is no console. For the main thread.
const char *app_console_url(const App *app);

// Sends events to another sink from now on, and returns the one before.
EventSink app_redirect_events(App *app, EventSink sink);
// Sends an event, and takes it over. It may be NULL.
void app_emit(App *app, json_t *event);
// Shows an event on the robot's display alone, and takes it over. It may be NULL.
void app_display(App *app, json_t *event);
// Sends a notice: a message for the user that is no failure.
void app_notice(App *app, const char *message);
// Sends an error as a notice, with its remedy.
void app_warn(App *app, const Error *warning);
// Takes over what is now known of the robot, and sends it as the event `status`.
void app_set_status(App *app, json_t *status);
// Returns a copy of the status, with what the robot is doing now. For any thread.
json_t *app_status(App *app);
// Takes over the robot's latest keyframe, and sends it as the event `motion`.
void app_set_pose(App *app, json_t *keyframe);
// Returns a copy of the latest keyframe, or NULL if there is none. For any thread.
json_t *app_pose(App *app);
// Notes what the robot's calibration has found, for app_findings. For the control thread.
void app_renew_findings(App *app);
// Returns a copy of those findings, or NULL if the robot has no rig. For any thread.
json_t *app_findings(App *app);

// The rest is about the one command that the control thread runs, and is for the main thread.

// Marks the robot as busy with this command, and forgets earlier stops. Fails if it is busy
// already.
bool app_claim_robot(App *app, const char *command, Error *error);
// Marks the robot as free again.
void app_release_robot(App *app);
// Returns the name of the command that the robot is busy with, or NULL.
const char *app_busy_with(App *app);
// Returns the token that cancels that command. It stays the application's.
CancelToken *app_cancel_token(App *app);
// Halts the robot and ends the command, also in the middle of planning, building tables or waiting
// for a device.
void app_stop(App *app, const char *reason);
