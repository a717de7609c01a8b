# Holds tc-parse's records (the file `ours`) against `trace-cmd report -R -t` (the input), event by
# event and field by field. Prints each difference, and last how much was compared. Numbers stay
# strings, as awk's own have only 53 bits.
BEGIN {
	for (i = 32; i < 127; i++)
		letter[sprintf("%02x", i)] = sprintf("%c", i)
	split("parent_comm comm parent_pid pid", words)
	for (i = 1; i in words; i += 2)
		printed_key[words[i]] = words[i + 1]
}

function differ(what) {
	print "event " events ": " what "\n  " $0 "\n  " record
}

function to_hex(decimal,    hex, quotient, rest, i) {
	do {
		quotient = ""
		for (i = 1 + (rest = 0); i <= length(decimal); i++) {
			rest = rest * 10 + substr(decimal, i, 1)
			if (quotient != "" || rest >= 16)
				quotient = quotient int(rest / 16)
			rest %= 16
		}
		hex = sprintf("%x", rest) hex
	} while ((decimal = quotient) != "")
	return hex
}

# Takes a JSON string, array or scalar off the front of `json`.
function take(    token) {
	if (!match(json, /^"([^"\\]|\\.)*"/) && !match(json, /^\[[^]]*\]/))
		match(json, /^[^,}]*/)
	token = substr(json, 1, RLENGTH)
	json = substr(json, RLENGTH + 2)
	if (token !~ /^"/)
		return token
	token = substr(token, 2, length(token) - 2)
	gsub(/\\"/, "\"", token)
	gsub(/\\\\/, "\\", token)
	return token
}

# Bytes that are not ASCII may have been replaced.
function ascii(text) {
	gsub(/[^ -~]+/, "?", text)
	return text
}

function ascii_of_bytes(array,    text) {
	for (array = substr(array, 7); array ~ /^[0-9a-f]/ && array !~ /^00/; array = substr(array, 5))
		text = text (substr(array, 1, 2) in letter ? letter[substr(array, 1, 2)] : "\t")
	return ascii(text)
}

function read_record(    key) {
	split("", head)
	split("", fields)
	if ((getline record <ours) <= 0)
		record = "{}"
	json = substr(record, 2)
	while (json != "" && json !~ /^"fields":/) {
		key = take()
		head[key] = take()
	}
	for (json = substr(json, 11); json ~ /^"/;) {
		key = take()
		fields[key] = take()
	}
}

function same(mine, theirs,    bare) {
	if (theirs ~ /^ARRAY\[/)
		return mine ~ /^\[/ ? same_array(mine, theirs) : ascii(mine) == ascii_of_bytes(theirs)
	bare = theirs
	sub(/^(0x)?0*/, "", bare)
	if (bare == "" || bare == "(nil)")
		bare = "0"
	if (ascii(mine) == ascii(theirs) || mine == bare || mine == "0x" bare)
		return 1
	if (mine ~ /^[0-9]+$/)
		return to_hex(mine) == bare
	# A negative number that trace-cmd shows as unsigned.
	return mine ~ /^-[0-9]+$/ && (theirs - mine == 2 ^ 8 || theirs - mine == 2 ^ 32 ||
		bare == "ffffffff" to_hex(sprintf("%.0f", 2 ^ 32 + mine)))
}

# Our numbers against the bytes, lowest first, of ARRAY[01, 80].
function same_array(mine, theirs,    items, bytes, count, size, hex, i, byte) {
	count = split(substr(mine, 2, length(mine) - 2), items, ",")
	size = split(substr(theirs, 7, length(theirs) - 7), bytes, ", ") / count
	for (i = 1; i <= count; i++) {
		hex = ""
		for (byte = i * size; byte > (i - 1) * size; byte--)
			hex = hex bytes[byte]
		if (!same(items[i], hex))
			return 0
	}
	return 1
}

# Where we give a name or letters, trace-cmd may have only the number. Other tests check those.
function is_shown(key, mine, theirs) {
	return key != "prev_state" && !(mine ~ /^[A-Za-z_]/ && theirs ~ /^(0x)?(ffff|c0)[0-9a-f]+$/)
}

# A task's name may look like more fields, so a value ends at a key only after our own length.
function compare_fields(body,    key, mine, theirs, skip) {
	while (match(body, /^[A-Za-z_][A-Za-z_0-9]*=/)) {
		key = substr(body, 1, RLENGTH - 1)
		body = substr(body, RLENGTH + 1)
		if (!(key in fields) && key in printed_key)
			key = printed_key[key]
		if (!(key in fields))
			return differ("no field " key)
		mine = fields[key]
		skip = index(body, mine) == 1 ? length(mine) : 0
		if (!match(substr(body, skip + 1), / [A-Za-z_][A-Za-z_0-9]*=/))
			RSTART = length(body) + 1
		theirs = substr(body, 1, skip + RSTART - 1)
		body = substr(body, skip + RSTART + 1)
		if (is_shown(key, mine, theirs) && ++compared && !same(mine, theirs))
			differ(key " is " mine ", not " theirs)
	}
}

# The last head of a line's first 70 bytes, since a task's name may look like one.
function find_head(    at, found) {
	for (at = 1; match(substr($0, at, 70 - at + 1), /-[0-9]+ +\[[0-9]+\] *[0-9.]+: /); at += RSTART) {
		found = at + RSTART - 1
		head_length = RLENGTH
		if (substr($0, found, RLENGTH) ~ /[0-9][0-9][0-9]: $/)
			break
	}
	return found
}

/^CPU:[0-9]+ \[.*EVENTS DROPPED\]$/ {
	read_record()
	count = $2 ~ /[0-9]/ ? substr($2, 2) : "null"
	if (head["event"] != "lost_events" || "CPU:" head["cpu"] != $1 || fields["count"] != count)
		differ("not this gap")
	next
}

(start = find_head()) {
	events++
	read_record()
	split(substr($0, start, head_length), parts, /[][ :-]+/)
	task = substr($0, 1, start - 1)
	if (head["instance"] != "" && !sub("^ *" head["instance"] ": ", "", task))
		differ("not this instance")
	sub(/^ +/, "", task)
	body = substr($0, start + head_length)
	name = substr(body, 1, index(body, ":") - 1)
	sub(/^[^:]*: */, "", body)
	if (head["pid"] != parts[2] || head["cpu"] != parts[3] + 0 || head["event"] != name ||
		head["ts"] "" != parts[4] "")
		differ("not this head")
	else if (ascii(head["comm"] == "null" ? "<...>" : head["comm"]) != ascii(task))
		differ("not this task")
	else if (name !~ /^(b?print|bputs|kernel_stack)$/)
		compare_fields(body)
}

END {
	if ((getline record <ours) > 0)
		differ("records are left over")
	print events + 0 " events, " compared + 0 " fields"
}
