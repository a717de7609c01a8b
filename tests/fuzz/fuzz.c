#include "fuzz.h"

#include "base/message.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	message_setup((struct message_settings){.tool = "fuzz"});
	fuzz_one((struct span){(const char *)data, size});
	message_finish();
	return 0;
}

struct sink *fuzz_sink(const struct report *report)
{
	static struct output nowhere;

	if (!nowhere.name)
		output_open(&nowhere, "/dev/null");
	return sink_open(&(struct sink_settings){
		.output = &nowhere,
		.format = &format_ndjson,
		.page = {.tool = "fuzz", .report = report},
	});
}
