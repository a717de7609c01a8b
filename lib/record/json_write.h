/* Records as JSON text without blanks. Any bytes give valid JSON and valid UTF-8. */
#ifndef DIAGPIPE_RECORD_JSON_WRITE_H
#define DIAGPIPE_RECORD_JSON_WRITE_H

#include "base/buf.h"
#include "record/record.h"

void json_write_string(struct buf *out, struct span text);
/* The field's value, with all that is inside it. NULL is null. */
void json_write_value(struct buf *out, const struct field *field);
void json_write_object(struct buf *out, struct fields members);

/*
 * A value as the text of a cell: text as it is, nothing for null, and JSON for the rest. The span
 * may point into `scratch`, which is emptied first.
 */
struct span json_cell_text(const struct field *field, struct buf *scratch);

#endif
