// Queue of background jobs. They may read the tables and cameras, but cannot move the robot.
// One client's jobs run in order, and beside those of other clients. All of this is for one thread.
#pragma once

#include "app/commands/command.h"

typedef struct Jobs Jobs;

typedef struct {
    int64_t client; // any number above 0 that tells clients apart
    json_t *id; // of the client's request; may be NULL
    const Command *command;
    CommandThread thread; // a client's live pictures do not wait for its other jobs
    json_t *parameters; // may be NULL
} JobRequest;

// Borrows an event of the job, or its one reply. It must not call back into the queue.
typedef void JobListener(void *context, const JobRequest *request, json_t *message);

// Returns an empty queue for jobs_free. `service` has the tables and cameras, and must outlive it.
Jobs *jobs_new(App *service, JobListener *listener, void *context, Error *error);
// Cancels every job, and waits for their threads.
void jobs_free(Jobs *jobs);

// Copies the request, and starts it when its turn comes. Fails if too many are waiting.
bool jobs_add(Jobs *jobs, const JobRequest *request, Error *error);
// Cancels the jobs of a client (0 for all) that have this id (NULL for any). Each gets an error
// with the reason as its reply, at once. Returns how many there were.
int jobs_cancel(Jobs *jobs, int64_t client, const json_t *id, const char *reason);
// Returns a descriptor that is readable while jobs_dispatch has work.
int jobs_fd(const Jobs *jobs);
// Passes the next event or reply, if there is one, to the listener.
void jobs_dispatch(Jobs *jobs);
