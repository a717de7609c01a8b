#include "record/report.h"

const struct column *columns_find(struct columns columns, struct span name)
{
	for (size_t i = 0; i < columns.count; i++)
		if (span_is(name, columns.at[i].name))
			return &columns.at[i];
	return NULL;
}

const char *column_type_name(enum column_type type)
{
	static const char *const names[] = {
		[COLUMN_STRING] = "string", [COLUMN_INTEGER] = "integer",
		[COLUMN_NUMBER] = "number", [COLUMN_BOOLEAN] = "boolean",
		[COLUMN_ARRAY] = "array",   [COLUMN_OBJECT] = "object",
	};

	return names[type];
}
