#include "ftrace/event.h"

void event_make_gap(struct event *event, int32_t cpu, struct field *room, struct value count)
{
	event_clear(event);
	*room = (struct field){SPAN("count"), count};
	event->name = SPAN(EVENT_GAP);
	event->is_gap = true;
	event->cpu = cpu;
	event->body = (struct event_body){.fields = {room, 1}};
}

enum event_mark event_mark(struct event *event)
{
	if (!event->is_message)
		return EVENT_NO_MARK;
	const struct span text = event_body(event)->text;

	if (span_is(text, "TRACE_MARKER_START"))
		return EVENT_START_MARK;
	return span_is(text, "TRACE_MARKER_STOP") ? EVENT_STOP_MARK : EVENT_NO_MARK;
}

struct value event_time_value(int64_t time, enum event_clock clock, unsigned decimals)
{
	if (clock != EVENT_NANOSECONDS)
		return value_if(clock == EVENT_TICKS, value_int(time));
	/* A time counted from one that has more decimals keeps them all. */
	if (decimals == 6 && time % 1000 == 0)
		return value_fixed(time / 1000, decimals);
	if (decimals == EVENT_NS_DECIMALS)
		return value_fixed(time, decimals);
	const int64_t unit = (int64_t)number_powers_of_ten[EVENT_NS_DECIMALS - decimals];

	return time % unit ? value_fixed(time, EVENT_NS_DECIMALS)
	                   : value_fixed(time / unit, decimals);
}
