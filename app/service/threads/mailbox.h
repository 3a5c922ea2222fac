// A mailbox: a queue of messages from a thread that must never wait to one that polls.
#pragma once

#include "common/base/error.h"

#include <jansson.h>
#include <pthread.h>

typedef struct {
    int wake; // readable while there may be something to take
    pthread_mutex_t lock;
    json_t *messages;
} Mailbox;

// Starts an empty mailbox. End it with mailbox_release, also after a failure.
bool mailbox_init(Mailbox *mailbox);
// Frees the mailbox's messages and its descriptor.
void mailbox_release(Mailbox *mailbox);
// Takes over a message and adds it to the queue. For any thread.
void mailbox_post(Mailbox *mailbox, json_t *message);
// Returns the oldest message, which the caller then owns, or NULL if there is none.
json_t *mailbox_take(Mailbox *mailbox);
