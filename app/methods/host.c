// Events, and the tables that requests share.
#include "app/methods/method.h"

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

static void on_notice(void *host, const char *message)
{
    // A path in the message need not be UTF-8.
    host_emit(host,
              json_pack("{ss so}", "event", "notice", "message", json_string_nocheck(message)));
}

const Tables *host_tables(Host *host, bool must_save, Error *error)
{
    char folder[PATH_MAX];
    if (!host->tables && table_store_default_folder(folder, error))
        host->tables = tables_open(
            &(TableStore){folder, must_save, on_progress, on_notice, host, false}, error);
    return host->tables;
}

void host_release(Host *host)
{
    tables_free(host->tables);
    host->tables = NULL;
}
