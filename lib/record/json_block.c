#include "record/json_block.h"

void json_block_begin(struct json_block *json, struct block *block)
{
	if (!json->reader)
		json->reader = json_reader_new();
	json->block = block;
	json->rest = block->text;
	json->too_deep = NULL;
}

bool json_block_next(struct json_block *json)
{
	while (!json->too_deep && span_next(&json->rest, '\n', &json->line)) {
		const enum json_result result =
			json_read_object(json->reader, json->line, &json->record);

		if (result == JSON_OK)
			return true;
		if (result == JSON_TOO_DEEP)
			json->too_deep = json->line.ptr;
		else if (span_trim(json->line).len)
			block_skip(json->block, json->line, "not a whole JSON object");
	}
	return false;
}

bool json_block_check(const struct json_block *json)
{
	return !json->too_deep ||
	       message_error(block_place(json->block, json->too_deep), JSON_TOO_DEEP_TEXT);
}

void json_block_free(struct json_block *json)
{
	json_reader_free(json->reader);
	record_free(&json->record);
}
