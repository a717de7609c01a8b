/*
 * The fast path of json_read_object: the JSON that our own writer makes of most records, with no
 * escapes and no white space but one blank after a colon or a comma. Nothing else includes this.
 */
#ifndef DIAGPIPE_RECORD_JSON_SCAN_H
#define DIAGPIPE_RECORD_JSON_SCAN_H

#include "record/record.h"

/* Fills an empty record. False, with the record still empty, for any other text, valid or not. */
bool json_scan_object(struct span text, struct record *record);

#endif
