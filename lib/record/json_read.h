/*
 * JSON text to a record, with numbers kept as their digits. The only file that knows yajl.
 * A reader serves one thread at a time.
 */
#ifndef DIAGPIPE_RECORD_JSON_READ_H
#define DIAGPIPE_RECORD_JSON_READ_H

#include "record/record.h"

enum json_result {
	JSON_OK,
	JSON_INVALID,
	JSON_TOO_DEEP, /* past RECORD_MAX_DEPTH: a limit, so an error and not a skipped line */
};

#define JSON_TOO_DEEP_TEXT "JSON nested deeper than the limit of 256; is this the right file?"

struct json_reader;

struct json_reader *json_reader_new(void);
/*
 * Reads a text, usually one line, that holds exactly one object. The record is cleared first,
 * gets the object's members, and borrows from the text.
 */
enum json_result json_read_object(struct json_reader *reader, struct span text,
                                  struct record *record);
void json_reader_free(struct json_reader *reader);

#endif
