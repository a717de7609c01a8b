#include "ftrace/body.h"

#include "ftrace/android.h"
#include "ftrace/classes.h"
#include "ftrace/spelling.h"

bool body_has_rule(const struct trace_options *options, struct span name)
{
	for (size_t i = 0; i < options->rules.count; i++)
		if (span_equal(options->rules.items[i].event, name))
			return true;
	return false;
}

/* Tries the rules of --body for this name. *whole: the match covers all of the text. */
static bool apply_rules(struct body_parser *parser, struct span name, struct span text, bool *whole)
{
	struct regex_match match;

	for (size_t i = 0; i < parser->options->rules.count; i++) {
		const struct body_rule *rule = &parser->options->rules.items[i];

		if (!span_equal(rule->event, name) || !regex_match(rule->regex, text, &match))
			continue;
		for (size_t group = 1; group < regex_group_count(rule->regex); group++) {
			const struct span key = regex_group_name(rule->regex, group);

			if (key.len && match.groups[group].ptr)
				pairs_add(&parser->fields, key, match.groups[group]);
			else if (key.len)
				record_add(&parser->fields, key, value_null());
		}
		*whole = match.groups[0].len == text.len;
		return true;
	}
	return false;
}

static bool parse_spelling(struct record *fields, struct span name, const struct schema *schema,
                           struct span text)
{
	if (schema)
		return schema->parse && schema->parse(fields, text);
	if (span_starts(name, "sys_enter_"))
		return spelling_syscall_entry(fields, text);
	return span_starts(name, "sys_exit_") && spelling_syscall_exit(fields, text);
}

/* Returns whether the fields hold the whole text. */
static bool parse_fields(struct body_parser *parser, struct span name, const struct schema *schema,
                         struct span text)
{
	struct record *fields = &parser->fields;
	bool whole = true;

	if (parser->options->rules.count && apply_rules(parser, name, text, &whole))
		return whole;
	if (!parse_spelling(fields, name, schema, text)) {
		/* The stored fields follow this, and only a schema makes the printed ones of them.
		 */
		const bool failed = span_take(&text, "[FAILED TO PARSE] ");

		fields->fields.count = 0;
		whole = pairs_memo_parse(&parser->memo, name, fields, text,
		                         schema ? &schema->comms : NULL) &&
		        (schema || !failed);
		if (fields->fields.count == 0 && !whole)
			whole = pairs_parse_colons(fields, text);
	}
	if (schema && schema->mend)
		schema->mend(fields);
	return whole;
}

/* Takes `name: ` off the front of the text. */
static struct span take_name(struct span *text)
{
	const struct span name = span_first(*text, class_run(*text, class_word));
	struct span rest = span_after(*text, name.len);

	if (name.len == 0 || is_digit(name.ptr[0]) || !span_take(&rest, ":") || rest.len == 0 ||
	    !is_space(rest.ptr[0]))
		return (struct span){0};
	*text = span_trim_left(rest);
	return name;
}

bool body_may_nest(struct span text)
{
	if (take_name(&text).len == 0)
		return false;
	const size_t key = class_run(text, class_word);

	return key && key < text.len && text.ptr[key] == '=';
}

/* A name and a colon make an inner event only if fields follow: "Error: no disk" is prose. */
static bool parse_inner(struct body_parser *parser, struct event *event, struct span text)
{
	const struct span name = take_name(&text);

	if (name.len == 0)
		return false;
	parse_fields(parser, name, schema_find(name), text);
	if (parser->fields.fields.count)
		event->body.inner = name;
	return parser->fields.fields.count > 0;
}

/* Without symbols, trace-cmd shows an address and then the letter of its %ps or %pf. */
static struct span clean_caller(struct span caller)
{
	if (span_starts(caller, "0x") && !span_chop(&caller, "s") &&
	    (caller.len == strlen("0x") + 9 || caller.len == strlen("0x") + 17))
		span_chop(&caller, "f");
	return caller;
}

void body_parse_message(struct body_parser *parser, struct event *event, struct span caller,
                        struct span text)
{
	const bool is_marker = span_is(event->name, EVENT_MARKER);
	enum android_match android = ANDROID_NONE;
	bool whole;

	text = span_trim(text);
	if (!apply_rules(parser, event->name, text, &whole) &&
	    !(is_marker && apply_rules(parser, SPAN(EVENT_MARKER_ALIAS), text, &whole))) {
		android = android_parse(&parser->fields, text);
		if (android == ANDROID_NONE && !parse_inner(parser, event, text))
			pairs_parse(&parser->fields, text, NULL);
	}
	/* Every marker has the same caller, which the kernel's own text leaves out. */
	if (caller.len &&
	    !(is_marker && (span_starts(caller, EVENT_MARKER_ALIAS) || span_starts(caller, "0x"))))
		event->body.caller = clean_caller(caller);
	if (android != ANDROID_WHOLE || parser->options->keep_text)
		event->body.text = text;
	event->body.fields = record_fields(&parser->fields);
}

static bool is_symbol_part(char c)
{
	return is_word(c) || c == '.' || c == '+' || c == '/' || c == '$';
}

/* trace-cmd has `caller: TEXT`, and with -R `ip=caller buf=TEXT`, or no text at all. */
static void parse_printk(struct body_parser *parser, struct event *event, struct span text)
{
	struct span rest = text;
	const bool is_raw = span_take(&rest, "ip=");
	struct span caller = span_take_while(&rest, is_symbol_part);

	if (is_raw ? span_take(&rest, " buf=") : span_take(&rest, ": ") || span_is(rest, ":")) {
		text = span_is(rest, ":") && !is_raw ? span_after(rest, 1) : rest;
	} else {
		caller = (struct span){0};
	}
	body_parse_message(parser, event, caller, text);
}

void body_parse(struct body_parser *parser, struct event *event, const struct schema *schema,
                struct span text)
{
	text = span_trim_right(text);
	if (!event->is_message) {
		if (!parse_fields(parser, event->name, schema, text) || parser->options->keep_text)
			event->body.text = text;
		event->body.fields = record_fields(&parser->fields);
	} else if (schema && schema->role == ROLE_PRINTK) {
		parse_printk(parser, event, text);
	} else {
		body_parse_message(parser, event, (struct span){0}, text);
	}
}

void body_free(struct body_parser *parser)
{
	record_free(&parser->fields);
	record_free(&parser->stack);
	pairs_memo_free(&parser->memo);
}
