/* What one event says about power, in a few bytes and one set of units. */
#ifndef DIAGPIPE_POWER_SAMPLE_H
#define DIAGPIPE_POWER_SAMPLE_H

#include "ftrace/event.h"

#define UNKNOWN INT64_MIN /* a value or a time */
#define NO_DETAIL INT32_MIN
/* Times lie within this of zero, so that their differences fit. In seconds it is 146 years. */
#define SAMPLE_MAX_TIME (INT64_MAX / 2)

enum {
	SAMPLE_RUNNING = -1,     /* the idle state of a CPU that is not idle */
	SAMPLE_IDLE_STATES = 30, /* the kernel allows 10 */
};

enum __attribute__((packed)) sample_kind {
	/* Of the trace. */
	SAMPLE_TAGS,  /* the samples that follow have these tags; the name is their JSON */
	SAMPLE_TICK,  /* stands for events that only stretch the window */
	SAMPLE_START, /* the markers of a region */
	SAMPLE_STOP,
	SAMPLE_GAP, /* has no time; value: that of the CPU's last event */

	/* Of one CPU. */
	SAMPLE_IDLE,    /* value: the idle state */
	SAMPLE_SWITCH,  /* value: SAMPLE_RUNNING, or 0 for the idle task */
	SAMPLE_CPUFREQ, /* value: Hz, here and below unless it says otherwise */
	SAMPLE_READING, /* from sysfs, in a marker */
	SAMPLE_PSTATE,
	SAMPLE_LIMIT, /* the policy's highest frequency */

	/* Of the CPUs in a mask, which is the name. */
	SAMPLE_MASK_IN,  /* detail: the load */
	SAMPLE_MASK_OUT, /* detail: the cooling state */

	/* Of a device with a name. */
	SAMPLE_DEVICE_IN,
	SAMPLE_DEVICE_OUT,
	SAMPLE_COOLING, /* value: the cooling state */
	SAMPLE_DEVFREQ,
	SAMPLE_DEVFREQ_POLL, /* detail: the load */
	SAMPLE_GPU,
	SAMPLE_CLOCK_RATE,
	SAMPLE_CLOCK_ON,
	SAMPLE_CLOCK_OFF,
	SAMPLE_TEMP, /* value: thousandths of a degree; detail: the zone's id */
};

/* Sets of kinds. */
#define SAMPLE_BIT(kind) (1U << (kind))
#define SAMPLES_ACTIVITY (SAMPLE_BIT(SAMPLE_IDLE) | SAMPLE_BIT(SAMPLE_SWITCH))
#define SAMPLES_CPUFREQ                                                                            \
	(SAMPLE_BIT(SAMPLE_CPUFREQ) | SAMPLE_BIT(SAMPLE_READING) | SAMPLE_BIT(SAMPLE_PSTATE))
#define SAMPLES_MASK (SAMPLE_BIT(SAMPLE_MASK_IN) | SAMPLE_BIT(SAMPLE_MASK_OUT))
#define SAMPLES_LOAD                                                                               \
	(SAMPLE_BIT(SAMPLE_MASK_IN) | SAMPLE_BIT(SAMPLE_DEVICE_IN) |                               \
	 SAMPLE_BIT(SAMPLE_DEVFREQ_POLL))
#define SAMPLES_CLOCK                                                                              \
	(SAMPLE_BIT(SAMPLE_CLOCK_RATE) | SAMPLE_BIT(SAMPLE_CLOCK_ON) | SAMPLE_BIT(SAMPLE_CLOCK_OFF))
#define SAMPLES_FREQUENCY                                                                          \
	(SAMPLES_CPUFREQ | SAMPLES_MASK | SAMPLES_LOAD | SAMPLES_CLOCK |                           \
	 SAMPLE_BIT(SAMPLE_DEVICE_OUT) | SAMPLE_BIT(SAMPLE_DEVFREQ) | SAMPLE_BIT(SAMPLE_GPU))
#define SAMPLES_CAP (SAMPLE_BIT(SAMPLE_LIMIT) | SAMPLE_BIT(SAMPLE_COOLING))

struct sample {
	int64_t time, value;
	int32_t detail;
	/*
	 * From the sampler: the CPU (POWER_MAX_CPUS for a gap on an unknown one), or where the name
	 * starts among the sampler's names. Once it has been surveyed: the number of its actor.
	 */
	uint32_t subject;
	uint32_t name_length;
	enum sample_kind kind;
	enum event_clock clock;
	uint8_t decimals;
};

#endif
