#include "ftrace/dat_guard.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>

static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE};
static struct sigaction earlier_actions[COUNT_OF(faults)];

static _Thread_local sigjmp_buf way_out;
static _Thread_local volatile sig_atomic_t is_in_library;

/* A fault anywhere else happens again when this returns, and gets its earlier treatment. */
static void on_fault(int fault)
{
	if (is_in_library) {
		is_in_library = false;
		siglongjmp(way_out, 1);
	}
	for (size_t i = 0; i < COUNT_OF(faults); i++)
		if (faults[i] == fault)
			sigaction(fault, &earlier_actions[i], NULL);
}

static void catch_faults(void)
{
	const struct sigaction action = {.sa_handler = on_fault, .sa_flags = SA_NODEFER};

	for (size_t i = 0; i < COUNT_OF(faults); i++)
		sigaction(faults[i], &action, &earlier_actions[i]);
}

static bool parse(struct tep_handle *tep, const struct dat_format *format, struct tep_event **event)
{
	if (sigsetjmp(way_out, false))
		return false;
	is_in_library = true;
	tep_parse_format(tep, event, format->text.ptr, format->text.len, format->system.ptr);
	is_in_library = false;
	return true;
}

bool dat_guard_parse(struct tep_handle *tep, const struct dat_format *format,
                     struct tep_event **event)
{
	/* The library's parser keeps its state in globals. */
	static pthread_mutex_t parsing = PTHREAD_MUTEX_INITIALIZER;
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, catch_faults);
	pthread_mutex_lock(&parsing);
	*event = NULL;
	const bool survived = parse(tep, format, event);

	pthread_mutex_unlock(&parsing);
	if (!survived)
		*event = NULL;
	return survived;
}

bool dat_guard_print(struct tep_handle *tep, struct tep_record *record, struct trace_seq *out)
{
	if (sigsetjmp(way_out, false))
		return false;
	is_in_library = true;
	tep_print_event(tep, out, record, "%s", TEP_PRINT_INFO);
	is_in_library = false;
	return true;
}
