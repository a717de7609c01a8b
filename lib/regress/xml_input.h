/*
 * XML as test runners write it, through expat, which nothing else knows. Control characters and bad
 * UTF-8, which XML forbids, are replaced first, and colours removed. Documents may follow each
 * other. One that declares an entity is refused, so nothing is ever expanded or fetched.
 */
#ifndef DIAGPIPE_REGRESS_XML_INPUT_H
#define DIAGPIPE_REGRESS_XML_INPUT_H

#include "regress/intake.h"

/* Embed this in the reader's own struct, and use CONTAINER_OF. */
struct xml_reader {
	struct intake *intake;
	/* Names come without a namespace prefix. Attributes are name, value, ..., NULL. */
	void (*open)(struct xml_reader *reader, struct span name, const char **attributes);
	void (*close)(struct xml_reader *reader);
	/* Comes in pieces, and only while `wants_text` is set. */
	void (*text)(struct xml_reader *reader, struct span text);
	bool wants_text;
	size_t depth; /* of the element that opens or closes, from 1 */
};

/* Reports what is wrong with the XML, and then spoils the run. */
void xml_input_read(struct xml_reader *reader, struct source *source);
/* Empty if the element has none of that name. */
struct span xml_attribute(const char **attributes, const char *name);

#endif
