/* The names of ISPC's tests, which its fail_db and its run logs share. */
#ifndef DIAGPIPE_REGRESS_ISPC_H
#define DIAGPIPE_REGRESS_ISPC_H

#include "regress/revision.h"

/* `.\tests\a.ispc` as `./tests/a.ispc`. The result may be in `room`. */
struct span ispc_test_name(struct span path, struct buf *room);
/* The tests were moved from tests/ to tests/func-tests/. Older runs take the newer names. */
void ispc_align(struct history *history);

#endif
