/* JUnit XML, which has no single schema. A test is its suites, its class and its name. */
#include "regress/readers.h"
#include "regress/xml_input.h"

enum {
	MESSAGE_BYTES = 4096, /* of an element's text, in which its first line is looked for */
	STAMP_DIGITS = 14,
};

/* The children of a test case, weakest first. */
static const struct outcome_word children[] = {
	{SPAN_INIT("flakyFailure"), OUTCOME_FLAKY}, {SPAN_INIT("flakyError"), OUTCOME_FLAKY},
	{SPAN_INIT("skipped"), OUTCOME_SKIP},       {SPAN_INIT("failure"), OUTCOME_FAIL},
	{SPAN_INIT("error"), OUTCOME_ERROR},        {{0}},
};

struct suite {
	size_t depth;
	size_t outer_length; /* of the path without it */
	uint64_t tests;      /* that it declares */
	bool declares_failure;
	uint64_t cases_before, failures_before;
};

struct junit {
	struct xml_reader xml;
	uint32_t suite_dim, class_dim, duration;
	struct suite suites[RECORD_MAX_DEPTH];
	size_t suite_count;
	struct buf path, class;
	uint32_t suite_dims, dims; /* of that path, and with that class; NO_ID after a change */
	uint64_t cases, failures, declared; /* a failure may have passed on a retry */

	/* The case that is open, if `depth` is not 0. */
	size_t depth;
	struct finding finding;
	const struct outcome_word *strongest;
	struct buf name, message;
	double seconds;
};

static void set(struct buf *buf, struct span text)
{
	buf->len = 0;
	buf_add(buf, text);
}

/* unittest-xml-reporting calls a suite TestFoo-20240131120000. */
static struct span without_stamp(struct span name)
{
	struct span stem = name;

	while (stem.len && is_digit(stem.ptr[stem.len - 1]))
		stem.len--;
	return name.len - stem.len == STAMP_DIGITS && span_chop(&stem, "-") ? stem : name;
}

static uint64_t total_of(const char **attributes, const char *name)
{
	uint64_t total;

	return number_parse_uint(xml_attribute(attributes, name), &total) ? total : 0;
}

static void open_suite(struct junit *junit, struct span name, const char **attributes)
{
	const uint64_t tests = total_of(attributes, "tests");

	junit->suites[junit->suite_count++] =
		(struct suite){junit->xml.depth,
	                       junit->path.len,
	                       tests,
	                       total_of(attributes, "failures") || total_of(attributes, "errors"),
	                       junit->cases,
	                       junit->failures};
	if (junit->path.len && name.len)
		buf_add_string(&junit->path, " > ");
	buf_add(&junit->path, name);
	junit->dims = NO_ID;
	intake_context(junit->xml.intake, "hostname", xml_attribute(attributes, "hostname"));
	junit->declared = MAX(junit->declared, tests);
}

/* One total may be wrong. If both a case and the failure are lacking, that case was lost. */
static void close_suite(struct junit *junit)
{
	const struct suite *suite = &junit->suites[--junit->suite_count];
	const uint64_t cases = junit->cases - suite->cases_before;
	struct intake *intake = junit->xml.intake;

	if (suite->declares_failure && junit->failures == suite->failures_before) {
		if (cases < suite->tests)
			intake_cut(intake,
			           "a suite declares %ju tests, and holds only %ju, without the "
			           "failure that it declares",
			           (uintmax_t)suite->tests, (uintmax_t)cases);
		else
			message_pass_by(IN_FILE(intake->path),
			                "a suite declares a failure, but none of its cases failed; "
			                "the cases count");
		junit->failures++; /* the suites around it need not say so again */
	}
	junit->path.len = suite->outer_length;
	junit->dims = NO_ID;
}

static void open_case(struct junit *junit, struct span name, struct span class)
{
	struct lexicon *lexicon = junit->xml.intake->lexicon;

	if (junit->dims == NO_ID)
		junit->suite_dims = lexicon_with_dim(lexicon, NO_DIMS, junit->suite_dim,
		                                     buf_span(&junit->path));
	if (junit->dims == NO_ID || !span_equal(class, buf_span(&junit->class))) {
		set(&junit->class, class);
		junit->dims = lexicon_with_dim(lexicon, junit->suite_dims, junit->class_dim, class);
	}
	set(&junit->name, name.len ? name : class.len ? class : buf_span(&junit->path));
	junit->finding = (struct finding){.dims = junit->dims, .outcome = OUTCOME_PASS};
	junit->depth = junit->xml.depth;
	junit->strongest = NULL;
	junit->message.len = 0;
	junit->seconds = NAN;
}

/* GoogleTest and CTest say in an attribute that a test did not run. */
static void read_attributes(struct junit *junit, const char **attributes)
{
	const struct span status = xml_attribute(attributes, "status");
	const struct span result = xml_attribute(attributes, "result");
	enum outcome outcome;

	if ((status.len && !span_is(status, "run") && outcome_parse(status, &outcome)) ||
	    (result.len && !span_is(result, "completed") && outcome_parse(result, &outcome)))
		junit->finding.outcome = outcome;
	if (junit->duration != NO_ID &&
	    !number_parse_real(xml_attribute(attributes, "time"), &junit->seconds))
		junit->seconds = NAN;
}

static void read_child(struct junit *junit, const struct outcome_word *child,
                       const char **attributes)
{
	if (junit->strongest && junit->strongest >= child)
		return;
	junit->strongest = child;
	junit->finding.outcome = child->outcome;
	if (child->outcome == OUTCOME_SKIP &&
	    span_is(xml_attribute(attributes, "type"), "pytest.xfail"))
		junit->finding.outcome = OUTCOME_XFAIL;
	set(&junit->message, span_trim(xml_attribute(attributes, "message")));
	junit->xml.wants_text = junit->message.len == 0;
}

static void open_element(struct xml_reader *xml, struct span name, const char **attributes)
{
	struct junit *junit = CONTAINER_OF(xml, struct junit, xml);
	const struct outcome_word *child;

	if (junit->depth) {
		if (xml->depth == junit->depth + 1 && (child = outcome_find(children, name)))
			read_child(junit, child, attributes);
	} else if (span_is(name, "testcase")) {
		const struct span class = xml_attribute(attributes, "classname");

		open_case(junit, xml_attribute(attributes, "name"),
		          class.len ? class : xml_attribute(attributes, "class"));
		read_attributes(junit, attributes);
	} else if (span_is(name, "testsuite")) {
		open_suite(junit, without_stamp(xml_attribute(attributes, "name")), attributes);
	} else if (span_is(name, "testsuites")) {
		open_suite(junit, SPAN(""), attributes);
	} else if ((child = outcome_find(children, name)) && outcome_is_failure(child->outcome)) {
		/* Outside any case, it is the suite itself that failed to load or to set up. */
		open_case(junit, SPAN(""), SPAN(""));
		read_child(junit, child, attributes);
		junit->finding.unlisted_is_pass = true;
	}
}

static void close_element(struct xml_reader *xml)
{
	struct junit *junit = CONTAINER_OF(xml, struct junit, xml);

	xml->wants_text &= xml->depth > junit->depth + 1;
	if (xml->depth == junit->depth) {
		junit->finding.test = buf_span(&junit->name);
		junit->finding.message = buf_span(&junit->message);
		intake_result(xml->intake, &junit->finding);
		if (junit->finding.outcome == OUTCOME_PASS && !isnan(junit->seconds))
			intake_sample(xml->intake, junit->finding.test, junit->dims,
			              junit->duration, junit->seconds);
		junit->depth = 0;
		junit->cases++;
		junit->failures += outcome_is_failure(junit->finding.outcome) ||
		                   junit->finding.outcome == OUTCOME_FLAKY;
	} else if (junit->suite_count &&
	           junit->suites[junit->suite_count - 1].depth == xml->depth) {
		close_suite(junit);
	}
}

static void add_text(struct xml_reader *xml, struct span text)
{
	struct buf *message = &CONTAINER_OF(xml, struct junit, xml)->message;

	buf_add(message, span_first(message->len ? text : span_trim_left(text), MESSAGE_BYTES));
	xml->wants_text = message->len < MESSAGE_BYTES;
}

static void read_junit(struct intake *intake, struct source *source)
{
	struct junit junit = {
		.xml = {intake, open_element, close_element, add_text},
		.suite_dim = lexicon_dim_name(intake->lexicon, SPAN("suite"), DIM_FIRM),
		.class_dim = lexicon_dim_name(intake->lexicon, SPAN("class"), DIM_FIRM),
		.duration = intake_duration(intake, "time"),
		.dims = NO_ID,
	};

	xml_input_read(&junit.xml, source);
	if (junit.cases == 0 && junit.declared)
		intake_cut(intake, "it declares %ju tests, and holds none",
		           (uintmax_t)junit.declared);
	buf_free(&junit.path);
	buf_free(&junit.class);
	buf_free(&junit.name);
	buf_free(&junit.message);
}

static bool recognise(struct span head, const struct intake_options *options)
{
	(void)options;
	head = span_trim_left(head);
	return span_starts(head, "<") && head.len > 1 && !is_digit(head.ptr[1]) &&
	       (span_find(head, SPAN("<testsuite")) || span_find(head, SPAN(":testsuite")) ||
	        span_find(head, SPAN("<testcase")));
}

const struct reader reader_junit = {"junit", recognise, read_junit};
