/* UTF-16 with a byte-order mark, as PowerShell and Excel write it, read as UTF-8. */
#ifndef DIAGPIPE_IO_UTF16_H
#define DIAGPIPE_IO_UTF16_H

#include "io/source.h"

bool utf16_recognise(struct span head);
/* The result owns `inner`. */
struct source *utf16_wrap(struct source *inner);

#endif
