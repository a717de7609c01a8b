/* The output formats that are made for people. */
#ifndef DIAGPIPE_RENDER_FORMATS_H
#define DIAGPIPE_RENDER_FORMATS_H

#include "record/format.h"

extern const struct format format_table, format_markdown, format_html, format_svg;

#endif
