# make install, dist and deb.

load ../common

setup() {
	common_setup
	need_plain_build
	built=(-C "$ROOT" "BUILD=${BUILD:-build}" "BIN=${BIN:-bin}")
	unset MAKEFLAGS MAKELEVEL BUILD BIN
}

need_git() {
	git -C "$ROOT" ls-files --error-unmatch Makefile &>/dev/null || skip 'this is no git checkout'
}

# works_from PREFIX: each tool does its main job there, with no more around it than cron gives.
works_from() {
	cd "$1/share/doc/diagpipe/examples/samples" || return
	cron() { env -i "$1/bin/$2" "${@:3}" </dev/null; }
	assert_equal "$(cron "$1" tc-parse -e sched_switch trace.dat | wc -l)" \
		"$(grep -c ' sched_switch: ' trace.txt)"
	assert_regex "$(cron "$1" tc-freqhist trace.txt)" '"actor":"cpu0","source":"cpufreq"'
	assert_regex "$(cron "$1" plog-extract ascend-log)" '"role":"cause"'
	assert_regex "$(cron "$1" ms-metrics profile-before)" '"duration_us":[0-9]'
	run -1 cron "$1" regress-diff old.sum new.sum
	assert_output --partial '"change":"regressed"'
}

@test "install honours DESTDIR and PREFIX, and uninstall leaves only what was there" {
	mkdir -p 'a stage/opt/x/bin'
	touch 'a stage/opt/x/bin/other'
	(umask 077 && make -s "${built[@]}" install DESTDIR="$PWD/a stage" PREFIX=/opt/x)
	for file in man/man1/tc-parse.1 man/man7/diagpipe.7 zsh/site-functions/_diagpipe \
		bash-completion/completions/regress-diff; do
		assert [ -s "a stage/opt/x/share/$file" ]
	done
	assert_equal "$(find 'a stage/opt/x/share' ! -perm -o=r)" ''
	(works_from "$PWD/a stage/opt/x")
	make -s "${built[@]}" uninstall DESTDIR="$PWD/a stage" PREFIX=/opt/x
	assert_equal "$(find 'a stage' ! -type d)" 'a stage/opt/x/bin/other'
}

@test "the tools in the .deb work, and it depends on their libraries" {
	command -v dpkg-shlibdeps >/dev/null || skip 'dpkg-dev is not installed'
	run ldd "$(command -v tc-parse)"
	dpkg -S "*/$(grep -oP '=> /\K\S*libjq\S*' <<<"$output")" &>/dev/null || skip "libjq is not Debian's"
	make -s "${built[@]}" deb OUT="$PWD"
	run dpkg-deb --field diagpipe_*.deb Depends
	assert_output --regexp 'libjq1.*libsqlite3'
	dpkg-deb -x diagpipe_*.deb root
	assert [ -s root/usr/share/man/man1/ms-metrics.1.gz ]
	works_from "$PWD/root/usr"
}

@test "a clone builds with a packager's flags, and its installed tools need no checkout" {
	need_git
	git clone -q "file://$ROOT" clone
	make -s -j2 -C clone install PREFIX="$PWD/prefix" CC='cc -fno-ident' \
		CFLAGS='-O0 -frecord-gcc-switches' LDFLAGS=-Wl,-rpath,/packager
	make -s -C clone demo | grep -c █
	assert_equal "$(git -C clone status --porcelain)" ''
	rm -rf clone
	run readelf -d -p .GCC.command.line prefix/bin/tc-parse
	assert_output --partial '[/packager]'
	assert_output --partial ' -O0 '
	assert_output --partial ' -fno-ident'
	works_from "$PWD/prefix"
}

@test "dist packs the whole commit under one folder" {
	need_git
	make -s -C "$ROOT" dist OUT="$PWD"
	name=diagpipe-$(tc-parse -V | cut -d ' ' -f 3)
	diff <(tar -tzf "$name.tar.gz" | grep -v '/$' | sort) \
		<(git -C "$ROOT" ls-tree -rz --name-only HEAD | tr '\0' '\n' | sed "s|^|$name/|" | sort)
}

@test "the tools are hardened, and load only the libraries that they call" {
	for tool in tc-parse tc-freqhist plog-extract ms-metrics regress-diff; do
		run readelf -W -d -l --dyn-syms "$(command -v "$tool")"
		assert_output --regexp 'FLAGS_1.*NOW PIE'
		assert_output --partial GNU_RELRO
		assert_output --partial __stack_chk_fail
		assert_line --regexp 'GNU_STACK.* RW  '
		[ "$tool" = plog-extract ] || refute_output --partial libarchive
	done
}
