/*
 * The `faults` record, both ways. It is a stored form: --state files and saved results hold it,
 * so a key that is read here keeps its name and type.
 */
#ifndef DIAGPIPE_PLOG_FAULT_RECORD_H
#define DIAGPIPE_PLOG_FAULT_RECORD_H

#include "plog/finding.h"
#include "record/record.h"
#include "record/report.h"

enum {
	FAULT_COLUMN_COUNT = 37
};

extern const struct column fault_columns[FAULT_COLUMN_COUNT];

/* The record borrows from the finding. One that was read back keeps all its keys, tags too. */
void fault_record_put(struct record *record, const struct finding *finding);
/* False if the fields are not those of a fault. The finding borrows them. */
bool fault_record_read(struct fields fields, struct finding *finding);

ALWAYS_INLINE void record_put_known(struct record *record, const char *key, int64_t number)
{
	record_put(record, key, value_if(number != UNKNOWN, value_int(number)));
}

ALWAYS_INLINE void record_put_time(struct record *record, const char *key, int64_t time)
{
	if (time == UNKNOWN)
		record_put(record, key, value_null());
	else
		record_put(record, key,
		           value_text(local_time_print(
				   arena_bytes(&record->arena, LOCAL_TIME_LENGTH), time)));
}

#endif
