/* From a record of a trace.dat to an event. A decoder serves one thread. */
#ifndef DIAGPIPE_FTRACE_DAT_DECODER_H
#define DIAGPIPE_FTRACE_DAT_DECODER_H

#include "ftrace/body.h"
#include "ftrace/dat_printer.h"

enum {
	DAT_RECENT_NAMES = 256,
	DAT_KNOWN_STATES = 32,
};

struct dat_decoder {
	struct event event;
	struct dat_catalog *catalog;
	const struct dat_layout *layout;
	struct span record;
	bool is_big_endian;
	struct body_parser parser;
	struct dat_printer printer;

	/* The same few tasks, functions and states come again and again. */
	struct dat_recent {
		uint64_t number;
		const struct dat_name *name;
		bool is_set;
	} tasks[DAT_RECENT_NAMES], symbols[DAT_RECENT_NAMES];
	struct dat_state {
		uint64_t bits;
		struct value letters;
	} states[DAT_KNOWN_STATES];
	size_t state_count;
	struct arena arena;
};

void dat_decoder_open(struct dat_decoder *decoder, struct dat_catalog *catalog,
                      const struct trace_options *options);
/*
 * Fills all of decoder->event but its time, CPU and instance. The record needs slack after it.
 * False if the file has no format for it.
 */
bool dat_decode(struct dat_decoder *decoder, struct span record);
void dat_decoder_close(struct dat_decoder *decoder);

#endif
