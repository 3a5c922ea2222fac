// Events, the robot's status, and the tables that requests share.
#include "app/core/app.h"

#include "app/core/robot.h"
#include "controller/history/record.h"

enum { LOCK_POLL_MS = 20 };

void host_init(Host *host, void (*on_event)(void *context, const json_t *event), void *context)
{
    *host = (Host){.on_event = on_event, .context = context};
    supervisor_init(&host->supervisor);
    pthread_mutex_init(&host->status_lock, NULL);
    pthread_mutex_init(&host->tables_lock, NULL);
    viewfinder_init(&host->viewfinder);
}

void host_stop(Host *host, const char *reason)
{
    supervisor_stop(&host->supervisor, reason);
    Error why;
    error_record(&why, ERROR_FAILED, "stopped: %s", reason);
    cancel_request(&host->token, &why);
}

void host_emit(Host *host, json_t *event)
{
    if (event && host->on_event)
        host->on_event(host->context, event);
    json_decref(event);
}

static void on_progress(void *host, const char *table, double fraction)
{
    host_emit(host,
              json_pack("{ss ss sf}", "event", "progress", "table", table, "fraction", fraction));
}

void host_notice(Host *host, const char *message)
{
    host_emit(host, json_pack("{ss so}", "event", "notice", "message", record_text(message)));
}

static void on_notice(void *host, const char *message)
{
    host_notice(host, message);
}

// Another thread may hold the lock for minutes, while it builds tables.
static bool lock_tables(Host *keeper, Error *error)
{
    while (pthread_mutex_trylock(&keeper->tables_lock) != 0) {
        if (!cancel_check(error))
            return false;
        nanosleep(&(struct timespec){.tv_nsec = LOCK_POLL_MS * NS_PER_MS}, NULL);
    }
    return true;
}

const Tables *host_tables(Host *host, unsigned uses, bool must_save, Error *error)
{
    Host *keeper = host->service ? host->service : host;
    if ((atomic_load(&keeper->tables_read) & uses) == uses)
        return keeper->tables; // even while another thread builds more
    char folder[PATH_MAX];
    const TableStore store = {folder, must_save, on_progress,        on_notice,
                              host,   false,     keeper->tables_size};
    if (!lock_tables(keeper, error))
        return NULL;
    const bool ok = table_store_default_folder(folder, error) &&
                    (keeper->tables || (keeper->tables = tables_new(error))) &&
                    tables_add(keeper->tables, &store, uses, error);
    atomic_fetch_or(&keeper->tables_read, ok ? uses : 0);
    pthread_mutex_unlock(&keeper->tables_lock);
    return ok ? keeper->tables : NULL;
}

const Tables *host_cube_tables(Host *host, int size, Error *error)
{
    return host_tables(host, tables_of_cube(size), false, error);
}

static void keep_and_emit(Host *host, const char *name, json_t **kept, json_t *value)
{
    json_t *event = json_pack("{ss}", "event", name);
    json_object_update_new(event, json_deep_copy(value));
    pthread_mutex_lock(&host->status_lock);
    json_decref(*kept);
    *kept = value;
    pthread_mutex_unlock(&host->status_lock);
    host_emit(host, event);
}

static json_t *copy_of(Host *host, json_t *const *kept)
{
    pthread_mutex_lock(&host->status_lock);
    json_t *copy = json_deep_copy(*kept);
    pthread_mutex_unlock(&host->status_lock);
    return copy;
}

void host_set_status(Host *host, json_t *status)
{
    keep_and_emit(host, "status", &host->status, status);
}

void host_set_pose(Host *host, json_t *keyframe)
{
    keep_and_emit(host, "motion", &host->pose, keyframe);
}

json_t *host_pose(Host *host)
{
    return copy_of(host, &host->pose);
}

json_t *host_status(Host *host)
{
    json_t *status = copy_of(host, &host->status);
    json_object_update_new(status,
                           json_pack("{ss? ss*}", "busy", atomic_load(&host->busy), "prompt",
                                     host_prompt_name(supervisor_prompt(&host->supervisor))));
    return status;
}

Answer host_answer_of(const json_t *value)
{
    Answer answer = {.value = (int)(json_is_true(value) + json_integer_value(value))};
    if (json_is_string(value))
        text_append(answer.text, sizeof answer.text, "%s", json_string_value(value));
    return answer;
}

const char *host_prompt_name(Prompt prompt)
{
    static const char *const names[] = {NULL,    "start",     "release", "grip", "step",
                                        "ready", "yes_or_no", "nudge",   "cube"};
    return names[prompt];
}

void host_release(Host *host)
{
    plant_free(host->plant);
    tables_free(host->tables);
    json_decref(host->status);
    json_decref(host->service_options);
    json_decref(host->pose);
    free(host->console_url);
    viewfinder_release(&host->viewfinder);
    pthread_mutex_destroy(&host->tables_lock);
    pthread_mutex_destroy(&host->status_lock);
    supervisor_release(&host->supervisor);
}
