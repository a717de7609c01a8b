/*
 * The rules of tc-freqhist(1) in their plainest form: a short made-up trace, and each actor's state
 * in every microsecond of it. It shares no code with lib/power.
 */
#ifndef DIAGPIPE_TESTS_POWER_NAIVE_H
#define DIAGPIPE_TESTS_POWER_NAIVE_H

#include "base/buf.h"

enum {
	CPUS = 4,
	GROUPS = 2,
	FREQUENCIES = 3, /* 1, 2 and 3 times KHZ_STEP; 0 stands for unknown */
	KHZ_STEP = 400000,
	STATES = 3,
	RUNNING = -1,
	NO_STATE = -2,
	MOST_EVENTS = 80,
	START_US = 100,
	END_US = START_US + 10 * MOST_EVENTS,
	NEVER = -1,
};

enum kind {
	OTHER,
	FREQUENCY,
	READING,
	IDLE,
	GAP,
	START,
	STOP
};

struct line {
	enum kind kind;
	int us, logger, cpu, value;
};

struct trial {
	struct line lines[MOST_EVENTS];
	int count;
	unsigned groups[GROUPS]; /* masks */
	int from, to;
	bool markers, ordered, padded;
};

/* What the trace has said by the end of one of its lines. */
struct state {
	int frequency[CPUS], idle[CPUS];
};

struct history {
	struct state after[MOST_EVENTS];
	bool counts[MOST_EVENTS];   /* the line is in the window */
	bool ignored[MOST_EVENTS];  /* a reading of a frequency that is known */
	int latest[MOST_EVENTS];    /* the highest time so far */
	int floor[MOST_EVENTS];     /* the time of the last marker that opened or closed a region */
	int last_seen[MOST_EVENTS]; /* for a gap: its CPU's last line */
	bool in_window[END_US];
	bool has_window, has_frequency;
};

/* An actor, and its frequency and idle state in each microsecond. */
struct naive {
	char name[24];
	int frequency[END_US], idle[END_US];
	int samples[FREQUENCIES + 1], entries[STATES + 1], transitions;
	bool has_frequency, has_idle;
};

/* The buffers hold the reports as TSV. */
struct expected {
	struct naive actors[GROUPS + CPUS];
	struct history history;
	struct buf freq, idle, summary;
};

/* `expected` starts cleared. */
void naive_work_out(struct expected *expected, const struct trial *trial);
/* Paints a value over the future, from a time that never goes back. */
void naive_paint(int *future, int value, int *now, int us);
/* How much of the window the actor is at this frequency and in this state; NULL is any. */
int naive_ns_at(const struct naive *actor, const struct history *history, const int *frequency,
                const int *idle);

#endif
