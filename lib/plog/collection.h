/* --collect: copies of the faults' files in DIR/collection, with a manifest. */
#ifndef DIAGPIPE_PLOG_COLLECTION_H
#define DIAGPIPE_PLOG_COLLECTION_H

#include "plog/catalog.h"
#include "plog/finding.h"

struct collection;

/* Makes the folder; NULL after an error. The catalog must be filled before a fault is added. */
struct collection *collection_open(const char *parent, struct catalog *catalog);
const char *collection_folder(const struct collection *collection);
void collection_add(struct collection *collection, const struct finding *finding);
/* Makes one more pass over the inputs. A file that cannot be copied is an error, and the rest go
 * on. */
void collection_copy(struct collection *collection, struct inputs *inputs);
/* NULL is allowed. */
void collection_close(struct collection *collection);

#endif
