#include "plog/inputs.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/message.h"
#include "io/file.h"
#include "io/spool.h"

static bool is_stdin(const char *operand)
{
	return strcmp(operand, "-") == 0;
}

/* A file that the walk has met may have become a link or a FIFO since. */
static struct source *open_path(const char *path, bool is_operand)
{
	const char *name = is_operand ? inputs_name(path) : path;
	const int fd = is_operand && is_stdin(path)
	                       ? dup(STDIN_FILENO)
	                       : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY |
	                                            (is_operand ? 0 : O_NOFOLLOW | O_NONBLOCK));

	if (fd < 0 && !is_operand && errno == ENOENT) {
		message_pass_by(IN_FILE(name), "it was removed while its folder was being read");
	} else if (fd < 0) {
		message_error(IN_FILE(name), "cannot open: %s", strerror(errno));
	} else if (is_operand && file_is_output(fd)) {
		message_error(IN_FILE(name), FILE_IS_OUTPUT);
		close(fd);
	} else {
		return source_of_fd(fd, name);
	}
	return NULL;
}

bool inputs_keep(struct inputs *inputs)
{
	bool kept = true;

	inputs->spools = NEW(struct file_range, inputs->operand_count);
	for (size_t i = 0; i < inputs->operand_count; i++) {
		const char *operand = inputs->operands[i];
		struct stat status;

		inputs->spools[i].fd = -1;
		if (!kept ||
		    (!is_stdin(operand) && (stat(operand, &status) != 0 ||
		                            S_ISREG(status.st_mode) || S_ISDIR(status.st_mode))))
			continue;
		struct source *source = open_path(operand, true);

		kept = source && spool_source(source, &inputs->spools[i]);
		if (!kept)
			inputs->spools[i].fd = -1;
		source_close(source);
	}
	return kept;
}

static bool are_one_file(const char *a, const char *b)
{
	struct stat first, second;

	return stat(a, &first) == 0 && stat(b, &second) == 0 && file_is_same(&first, &second);
}

/* Only a path with the right name in it is looked up. */
static bool is_within(const char *path, size_t from, const char *own)
{
	const char *slash = own ? strrchr(own, '/') : NULL, *name = slash ? slash + 1 : own;
	bool within = false;

	for (const char *at = path + from; name && *name && !within && (at = strstr(at, name));
	     at++) {
		const char *end = at + strlen(name);

		if (*end == '/' || *end == '\0') {
			char *start = mem_printf("%.*s", (int)(end - path), path);

			within = are_one_file(start, own);
			free(start);
		}
	}
	return within;
}

static bool next_member(struct inputs *inputs)
{
	source_close(inputs->member);
	inputs->member = NULL;
	while (inputs->depth && !(inputs->member = bundle_next(inputs->bundles[inputs->depth - 1])))
		bundle_close(inputs->bundles[--inputs->depth]);
	return inputs->member;
}

bool inputs_next(struct inputs *inputs)
{
	inputs->is_operand = false;
	if (next_member(inputs)) {
		inputs->path = inputs->member->name;
		return true;
	}
	for (;;) {
		while (inputs->walk && (inputs->path = walk_next(inputs->walk))) {
			const size_t root = strlen(inputs->operands[inputs->begun - 1]);

			if (!is_within(inputs->path, root, inputs->own_file) &&
			    !is_within(inputs->path, root, inputs->own_folder))
				return true;
		}
		if (inputs->walk)
			walk_close(inputs->walk);
		inputs->walk = NULL;
		if (inputs->begun == inputs->operand_count)
			return false;
		const char *operand = inputs->operands[inputs->begun++];

		if (is_stdin(operand) || !file_is_folder(operand)) {
			inputs->path = inputs_name(operand);
			return inputs->is_operand = true;
		}
		inputs->walk = walk_open(operand, WALK_SKIP_LINKS, "@(plog|device)-*.log");
	}
}

struct source *inputs_open(struct inputs *inputs)
{
	struct source *member = inputs->member;
	const size_t operand = inputs->begun - 1;

	inputs->member = NULL;
	if (member)
		return member;
	if (!inputs->is_operand)
		return open_path(inputs->path, false);
	if (inputs->spools && inputs->spools[operand].fd >= 0)
		return spool_replay(&inputs->spools[operand], inputs->path);
	return open_path(inputs->operands[operand], true);
}

struct source *inputs_read(struct inputs *inputs)
{
	struct source *source = inputs_open(inputs);

	if (!source)
		return NULL;
	source = source_decode(source);
	if (!archive_recognise(source_peek(source, ARCHIVE_MAGIC_BYTES)))
		return source;
	if (inputs->depth < INPUTS_MOST_NESTED) {
		inputs->bundles[inputs->depth++] = bundle_open(source);
	} else {
		message_error(
			IN_FILE(source->name),
			"archives are nested deeper than the limit of %d; unpack the outer ones",
			INPUTS_MOST_NESTED);
		source_close(source);
	}
	return NULL;
}

void inputs_rewind(struct inputs *inputs)
{
	source_close(inputs->member);
	inputs->member = NULL;
	while (inputs->depth)
		bundle_close(inputs->bundles[--inputs->depth]);
	if (inputs->walk)
		walk_close(inputs->walk);
	inputs->walk = NULL;
	inputs->begun = 0;
}

void inputs_free(struct inputs *inputs)
{
	inputs_rewind(inputs);
	for (size_t i = 0; inputs->spools && i < inputs->operand_count; i++)
		if (inputs->spools[i].fd >= 0)
			close(inputs->spools[i].fd);
	free(inputs->spools);
}
