#include "base/message.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/text.h"

enum {
	EXCERPT_BYTES = 120,
	PROGRESS_AFTER_MS = 1000,
	PROGRESS_EVERY_MS = 250,
};

#define CLEAR_LINE "\r\033[K"

enum severity {
	WARNING,
	ERROR,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct message_settings settings = {.tool = "diagpipe"};
static bool had_error, is_muted;

static struct {
	uint64_t count, line;
	struct buf file, first;
} skipped;

static struct {
	uint64_t bytes;
	int64_t started_ms, due_ms;
	bool shown;
} progress;

void message_setup(struct message_settings new_settings)
{
	settings = new_settings;
	had_error = false;
	skipped.count = 0;
	progress.started_ms = clock_ms();
	progress.due_ms = progress.started_ms + PROGRESS_AFTER_MS;
}

static void clear_progress(void)
{
	if (progress.shown)
		(void)fputs(CLEAR_LINE, stderr);
	progress.shown = false;
}

static PRINTF_LIKE(3, 0) void say(enum severity severity, struct place place, const char *format,
                                  va_list args)
{
	struct buf raw = {0}, line = {0};

	if (is_muted || (severity == WARNING && settings.quiet))
		return;
	buf_printf(&raw, "%s: ", settings.tool);
	if (place.file && place.line)
		buf_printf(&raw, "%s:%" PRIu64 ": ", place.file, place.line);
	else if (place.file)
		buf_printf(&raw, "%s: ", place.file);
	buf_vprintf(&raw, format, args);
	text_add_visible(&line, buf_span(&raw));
	buf_add_byte(&line, '\n');

	pthread_mutex_lock(&lock);
	had_error |= severity == ERROR;
	clear_progress();
	(void)fputs(buf_string(&line), stderr);
	pthread_mutex_unlock(&lock);
	buf_free(&raw);
	buf_free(&line);
}

bool message_error(struct place place, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	say(ERROR, place, format, args);
	va_end(args);
	return false;
}

void message_warn(struct place place, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	say(WARNING, place, format, args);
	va_end(args);
}

void message_pass_by(struct place place, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	say(settings.strict ? ERROR : WARNING, place, format, args);
	va_end(args);
}

void message_skip(struct place place, const char *why, struct span line, uint64_t count)
{
	if (is_muted)
		return;
	pthread_mutex_lock(&lock);
	if (count && skipped.count == 0) {
		line = span_trim(line);
		skipped.line = place.line;
		buf_add_string(&skipped.file, place.file ? place.file : "");
		buf_printf(&skipped.first, "%s: ", why);
		text_add_visible(&skipped.first, span_first(line, EXCERPT_BYTES));
		buf_add_string(&skipped.first, line.len > EXCERPT_BYTES ? "..." : "");
	}
	skipped.count += count;
	pthread_mutex_unlock(&lock);
}

void message_progress(uint64_t bytes)
{
	if (!settings.progress)
		return;
	const int64_t now = clock_ms();

	pthread_mutex_lock(&lock);
	progress.bytes += bytes;
	if (bytes && now >= progress.due_ms) {
		(void)fprintf(stderr, CLEAR_LINE "%s: %.1f MB read in %" PRId64 " s", settings.tool,
		              (double)progress.bytes / 1e6, (now - progress.started_ms) / 1000);
		progress.due_ms = now + PROGRESS_EVERY_MS;
		progress.shown = true;
	}
	pthread_mutex_unlock(&lock);
}

void message_mute(bool muted)
{
	is_muted = muted;
}

bool message_had_error(void)
{
	pthread_mutex_lock(&lock);
	const bool result = had_error;
	pthread_mutex_unlock(&lock);
	return result;
}

void message_finish(void)
{
	const struct place place = {skipped.file.len ? buf_string(&skipped.file) : NULL,
	                            skipped.line};

	clear_progress();
	if (skipped.count == 1)
		message_pass_by(place, "skipped 1 line; %s", buf_string(&skipped.first));
	else if (skipped.count)
		message_pass_by(place, "skipped %" PRIu64 " lines, this one first; %s",
		                skipped.count, buf_string(&skipped.first));
	skipped.count = 0;
	buf_free(&skipped.file);
	buf_free(&skipped.first);
}
