// A mailbox as a locked list, with an eventfd that wakes its reader.
#include "app/service/threads/mailbox.h"

#include <sys/eventfd.h>
#include <unistd.h>

bool mailbox_init(Mailbox *mailbox)
{
    *mailbox = (Mailbox){.wake = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), .messages = json_array()};
    pthread_mutex_init(&mailbox->lock, NULL);
    return mailbox->wake >= 0 && mailbox->messages;
}

void mailbox_release(Mailbox *mailbox)
{
    json_decref(mailbox->messages);
    if (mailbox->wake >= 0)
        close(mailbox->wake);
    pthread_mutex_destroy(&mailbox->lock);
}

void mailbox_post(Mailbox *mailbox, json_t *message)
{
    pthread_mutex_lock(&mailbox->lock);
    json_array_append_new(mailbox->messages, message);
    pthread_mutex_unlock(&mailbox->lock);
    eventfd_write(mailbox->wake, 1);
}

json_t *mailbox_take(Mailbox *mailbox)
{
    pthread_mutex_lock(&mailbox->lock);
    json_t *message = json_incref(json_array_get(mailbox->messages, 0));
    if (message)
        json_array_remove(mailbox->messages, 0);
    else
        eventfd_read(mailbox->wake, &(eventfd_t){0});
    pthread_mutex_unlock(&mailbox->lock);
    return message;
}
