#include "power/sample_read.h"

#include "power/options.h"

enum {
	KHZ = 1000,
	MHZ = 1000 * KHZ,
	SLOWEST_GPU_KHZ = 10000,
};

static enum sample_verdict verdict(bool good)
{
	return good ? SAMPLE_TAKEN : SAMPLE_BAD;
}

static bool in_range(struct value value, int64_t low, int64_t high, int64_t *number)
{
	return value_to_int(value, number) && *number >= low && *number <= high;
}

static bool take_cpu(struct value value, struct sample_reading *reading)
{
	int64_t cpu = 0;
	const bool good = in_range(value, 0, POWER_MAX_CPUS - 1, &cpu);

	reading->sample->subject = (uint32_t)cpu;
	return good;
}

static bool take_hz(struct value value, int64_t unit, struct sample_reading *reading)
{
	int64_t count;

	return in_range(value, 0, INT64_MAX, &count) &&
	       !__builtin_mul_overflow(count, unit, &reading->sample->value);
}

/* A device that is called 1000 has a number for a name. */
static bool take_name(struct value value, struct sample_reading *reading)
{
	reading->name = value_span(value);
	if (!reading->name.ptr && value_is_number(value))
		reading->name = span_between(reading->room, value_print(reading->room, value));
	return reading->name.ptr && reading->name.len > 0;
}

static void take_detail(struct value value, struct sample_reading *reading)
{
	int64_t detail;

	if (in_range(value, 0, INT32_MAX, &detail))
		reading->sample->detail = (int32_t)detail;
}

/* The kernel prints an empty array for a sample that was under way when tracing began. */
static void take_load(const struct field *field, struct sample_reading *reading)
{
	struct fields loads = field_members(field);
	struct value total = loads.size ? value_int(0) : field_value(field);
	const struct field *member;
	int64_t load;

	while ((member = fields_next(&loads))) {
		if (!in_range(member->value, 0, INT32_MAX, &load))
			return;
		total.integer += load;
	}
	take_detail(total, reading);
}

static enum sample_verdict read_idle(struct event *event, struct sample_reading *reading)
{
	int64_t *state = &reading->sample->value;

	return verdict(in_range(event_field(event, "state"), SAMPLE_RUNNING, SAMPLE_IDLE_STATES - 1,
	                        state) &&
	               take_cpu(event_field(event, "cpu_id"), reading));
}

static enum sample_verdict read_switch(struct event *event, struct sample_reading *reading)
{
	int64_t pid = 0;
	const bool good = value_to_int(event_field(event, "next_pid"), &pid);

	reading->sample->value = pid ? SAMPLE_RUNNING : 0;
	return verdict(good && take_cpu(value_int(event->cpu), reading));
}

static enum sample_verdict read_cpufreq(struct event *event, struct sample_reading *reading)
{
	return verdict(take_hz(event_field(event, "state"), KHZ, reading) &&
	               take_cpu(event_field(event, "cpu_id"), reading));
}

static bool take_number(struct span *text, struct value *number)
{
	*number = value_digits(span_take_while(text, is_digit));
	return number->len > 0;
}

/* CPU 0 FREQUENCY: 850000 kHZ */
static enum sample_verdict read_old_reading(struct event *event, struct sample_reading *reading)
{
	struct span text = span_trim(event_body(event)->text);
	struct value cpu, khz;

	if (!span_take(&text, "CPU ") || !take_number(&text, &cpu) ||
	    !span_take(&text, " FREQUENCY: ") || !take_number(&text, &khz) ||
	    !span_equal_nocase(text, SPAN(" kHz")))
		return SAMPLE_PASSED;
	return verdict(take_cpu(cpu, reading) && take_hz(khz, KHZ, reading));
}

static enum sample_verdict read_pstate(struct event *event, struct sample_reading *reading)
{
	return verdict(take_hz(event_field(event, "freq"), KHZ, reading) &&
	               take_cpu(value_int(event->cpu), reading));
}

/* The driver's first versions logged no frequency. */
static enum sample_verdict read_amd_pstate(struct event *event, struct sample_reading *reading)
{
	if (event_field(event, "freq").type == VALUE_NULL)
		return SAMPLE_PASSED;
	return verdict(take_hz(event_field(event, "freq"), KHZ, reading) &&
	               take_cpu(event_field(event, "cpu_id"), reading));
}

static enum sample_verdict read_limit(struct event *event, struct sample_reading *reading)
{
	return verdict(take_hz(event_field(event, "max"), KHZ, reading) &&
	               take_cpu(event_field(event, "cpu_id"), reading));
}

static enum sample_verdict read_cooling(struct event *event, struct sample_reading *reading)
{
	return verdict(
		take_name(event_field(event, "type"), reading) &&
		in_range(event_field(event, "target"), 0, INT32_MAX, &reading->sample->value));
}

static enum sample_verdict read_mask_in(struct event *event, struct sample_reading *reading)
{
	take_load(fields_find(event_body(event)->fields, SPAN("load")), reading);
	return verdict(take_name(event_field(event, "cpus"), reading) &&
	               take_hz(event_field(event, "freq"), KHZ, reading));
}

static enum sample_verdict read_mask_out(struct event *event, struct sample_reading *reading)
{
	take_detail(event_field(event, "cdev_state"), reading);
	return verdict(take_name(event_field(event, "cpus"), reading) &&
	               take_hz(event_field(event, "freq"), KHZ, reading));
}

/* Current kernels call the cooling device of the devfreq device X devfreq-X. */
static enum sample_verdict read_cooled_device(struct event *event, struct sample_reading *reading)
{
	const bool is_in = reading->sample->kind == SAMPLE_DEVICE_IN;

	take_detail(event_field(event, is_in ? "load" : "cdev_state"), reading);
	if (!take_name(event_field(event, "type"), reading))
		return SAMPLE_BAD;
	if (!span_is(reading->name, "devfreq-"))
		span_take(&reading->name, "devfreq-");
	return verdict(take_hz(event_field(event, "freq"), 1, reading));
}

static enum sample_verdict read_devfreq(struct event *event, struct sample_reading *reading)
{
	take_detail(event_field(event, "load"), reading);
	return verdict(take_name(event_field(event, "dev_name"), reading) &&
	               take_hz(event_field(event, "freq"), 1, reading));
}

/* Qualcomm's driver prints gpu_freq=257Khz for 257 MHz, and in other versions true kHz. */
static bool take_qualcomm_hz(struct value value, struct sample_reading *reading)
{
	struct span text = value_span(value);
	int64_t count;

	if (value.type == VALUE_TEXT && !take_number(&text, &value))
		return false;
	return value_to_int(value, &count) &&
	       take_hz(value, count < SLOWEST_GPU_KHZ ? MHZ : KHZ, reading);
}

static enum sample_verdict read_gpu(struct event *event, struct sample_reading *reading)
{
	int64_t id;

	if (!in_range(event_field(event, "gpu_id"), 0, UINT32_MAX, &id))
		id = 0;
	reading->name =
		span_between(reading->room, number_print_int(mempcpy(reading->room, "gpu", 3), id));
	return verdict(take_hz(event_field(event, "state"), KHZ, reading) ||
	               take_qualcomm_hz(event_field(event, "gpu_freq"), reading));
}

/* The i915 and msm drivers store `freq` and print it as `new_freq`. */
static enum sample_verdict read_gpu_change(struct event *event, struct sample_reading *reading)
{
	reading->name = SPAN("gpu0");
	return verdict(take_hz(event_field(event, "new_freq"), MHZ, reading) ||
	               take_hz(event_field(event, "freq"), MHZ, reading));
}

/* clk_enable and clk_disable print the name and nothing else. */
static enum sample_verdict read_clock_name(struct event *event, struct sample_reading *reading)
{
	return verdict(take_name(event_field(event, "name"), reading) ||
	               take_name(value_text(span_trim(event_body(event)->text)), reading));
}

static enum sample_verdict read_clock_rate(struct event *event, struct sample_reading *reading)
{
	return verdict(take_name(event_field(event, "name"), reading) &&
	               (take_hz(event_field(event, "state"), 1, reading) ||
	                take_hz(event_field(event, "rate"), 1, reading)));
}

static enum sample_verdict read_temp(struct event *event, struct sample_reading *reading)
{
	take_detail(event_field(event, "id"), reading);
	return verdict(take_name(event_field(event, "thermal_zone"), reading) &&
	               in_range(event_field(event, "temp"), INT32_MIN, INT32_MAX,
	                        &reading->sample->value));
}

static const struct sample_event events[] = {
	{SPAN_INIT("cpu_idle"), SAMPLE_IDLE, read_idle},
	{SPAN_INIT("sched_switch"), SAMPLE_SWITCH, read_switch},
	{SPAN_INIT("cpu_frequency"), SAMPLE_CPUFREQ, read_cpufreq},
	{SPAN_INIT("cpu_frequency_devlib"), SAMPLE_READING, read_cpufreq},
	{SPAN_INIT("cpu_frequency_limits"), SAMPLE_LIMIT, read_limit},
	{SPAN_INIT("pstate_sample"), SAMPLE_PSTATE, read_pstate},
	{SPAN_INIT("amd_pstate_perf"), SAMPLE_PSTATE, read_amd_pstate},
	{SPAN_INIT("cdev_update"), SAMPLE_COOLING, read_cooling},
	{SPAN_INIT("thermal_temperature"), SAMPLE_TEMP, read_temp},
	{SPAN_INIT("thermal_power_cpu_get_power"), SAMPLE_MASK_IN, read_mask_in},
	{SPAN_INIT("thermal_power_cpu_get"), SAMPLE_MASK_IN, read_mask_in},
	{SPAN_INIT("thermal_power_cpu_limit"), SAMPLE_MASK_OUT, read_mask_out},
	{SPAN_INIT("thermal_power_devfreq_get_power"), SAMPLE_DEVICE_IN, read_cooled_device},
	{SPAN_INIT("thermal_power_devfreq_limit"), SAMPLE_DEVICE_OUT, read_cooled_device},
	{SPAN_INIT("devfreq_frequency"), SAMPLE_DEVFREQ, read_devfreq},
	{SPAN_INIT("devfreq_monitor"), SAMPLE_DEVFREQ_POLL, read_devfreq},
	{SPAN_INIT("gpu_frequency"), SAMPLE_GPU, read_gpu},
	{SPAN_INIT("intel_gpu_freq_change"), SAMPLE_GPU, read_gpu_change},
	{SPAN_INIT("msm_gpu_freq_change"), SAMPLE_GPU, read_gpu_change},
	{SPAN_INIT("clock_set_rate"), SAMPLE_CLOCK_RATE, read_clock_rate},
	{SPAN_INIT("clock_enable"), SAMPLE_CLOCK_ON, read_clock_name},
	{SPAN_INIT("clock_disable"), SAMPLE_CLOCK_OFF, read_clock_name},
	{SPAN_INIT("clk_set_rate"), SAMPLE_CLOCK_RATE, read_clock_rate},
	{SPAN_INIT("clk_enable"), SAMPLE_CLOCK_ON, read_clock_name},
	{SPAN_INIT("clk_disable"), SAMPLE_CLOCK_OFF, read_clock_name},
};

const struct sample_event *sample_event_of(struct event *event)
{
	static const struct sample_event old_reading = {SPAN_INIT("a frequency marker"),
	                                                SAMPLE_READING, read_old_reading};
	const struct span name = event_innermost_name(event);

	/* Unrolled, this is a few comparisons with constants, which every event has to pass. */
#pragma GCC unroll 32
	for (size_t i = 0; i < COUNT_OF(events); i++)
		if (span_equal(name, events[i].name))
			return &events[i];
	if (event->is_message && span_starts(span_trim_left(event_body(event)->text), "CPU "))
		return &old_reading;
	return NULL;
}
