# examples/cluster-sweep against a real sshd on loopback. Each "host" is a folder that it serves.
# shellcheck disable=SC2154 # bats sets stderr

load ../common

# A port that nothing on this machine uses, found without connecting to any.
unused_port() {
	local port
	while port=$((20000 + RANDOM % 10000)); grep -qs ":$(printf %04X "$port") " /proc/net/tcp{,6}; do
		:
	done
	echo "$port"
}

# Sets server and port. A host's `login` file stands for its login scripts.
start_sshd() {
	port=$(unused_port)
	cat >sshd_config <<-END
		ListenAddress 127.0.0.1:$port
		HostKey "$PWD/host_key"
		AuthorizedKeysFile "$PWD/key.pub"
		AuthenticationMethods publickey
		StrictModes no
		PidFile "$PWD/$port.pid"
		AcceptEnv NODE
		SetEnv "HOME=$PWD" "PATH=$PATH"
		ForceCommand cd "$PWD/\$NODE" && . ./login && sh -c "\$SSH_ORIGINAL_COMMAND"
	END
	/usr/sbin/sshd -D -f sshd_config -E "$PWD/sshd.log" 3>&- &
	server=$!
	eventually test -s "$port.pid"
}

stop_sshd() {
	[ -n "${server:-}" ] || return 0
	kill "$server"
	wait "$server" || true
	server=''
}

setup() {
	common_setup
	if [ ! -x /usr/sbin/sshd ] || ! command -v parallel >/dev/null; then
		skip 'sshd or GNU parallel is missing: scripts/deps install cluster'
	fi
	if ! getent passwd "$(id -u)" | grep -q 'sh$' || getent shadow "$(id -un)" | grep -q ':!'; then
		skip 'this account is closed to logins'
	fi
	[ "$(id -u)" != 0 ] || mkdir -p /run/sshd # which sshd requires of root
	ssh-keygen -q -t ed25519 -N '' -f host_key
	ssh-keygen -q -t ed25519 -N '' -f key
	# The host that is down had a server a moment ago.
	start_sshd
	printf 'Host down\nPort %d\n' "$port" >ssh_config
	local first=$server
	start_sshd
	server=$first stop_sshd

	echo "[127.0.0.1]:$port $(<host_key.pub)" >known_hosts
	for node in one two clean empty; do
		mkdir -p "$node/it's logs"
		touch "$node/login"
		printf 'Host %s\nSetEnv NODE=%s\n' "$node" "$node"
	done >>ssh_config
	cat >>ssh_config <<-END
		Host *
		HostName 127.0.0.1
		Port $port
		IdentityFile "$PWD/key"
		IdentityAgent none
		UserKnownHostsFile "$PWD/known_hosts"
	END
	export SSH='ssh -F ssh_config' FORMAT=ndjson PARALLEL_HOME=$PWD

	# Ranks 0 to 3 only wait. Of ranks 4 to 7, 5 fails and the others wait.
	cp "$ROOT"/examples/samples/ascend-log/node-a/plog/* "one/it's logs"
	cp "$ROOT"/examples/samples/ascend-log/node-b/plog/* "two/it's logs"
	grep -h '^\[INFO\]' "one/it's logs"/* >"clean/it's logs/plog-4100_20250301091203000.log"
}

teardown() {
	stop_sshd
}

sweep() {
	"$ROOT/examples/cluster-sweep" "it's logs" "$@"
}

assert_verdict() {
	assert_equal "$(jq -c '[.kind, .host, .rank, .victims]' <<<"$output")" "$1"
}

@test "a sweep gives one verdict for all hosts, whatever their login scripts print" {
	echo 'echo "{welcome}"; printf "no newline"' >two/login
	run -1 --separate-stderr sweep one clean two
	assert_equal "$stderr" ''
	assert_verdict '["aivec","two",5,7]'
	cleanly sweep clean
	assert_output ''
}

@test "a host that is down is named, beside the verdict of the others" {
	trouble 'down was not read in full' sweep one down
	assert_stderr_has 'Connection refused'
	refute_regex "$stderr" 'one was not'
	assert_verdict '[null,null,null,4]'
	trouble 'down was not read in full' sweep clean down
	assert_output ''
}

@test "a host with no logs, no plog-extract or no shell is not taken for a clean one" {
	echo 'PATH=/nowhere; sh() { /bin/sh "$@"; }' >one/login
	echo 'echo Please log in as another user.; exit 0' >two/login
	trouble 'empty was not read in full' sweep clean empty one two
	assert_stderr_has 'one was not read in full'
	assert_stderr_has 'two was not read in full'
	refute_regex "$stderr" 'clean was not'
	assert_output ''
}
