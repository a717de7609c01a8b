# Each report on the made-up traces, whose answers were worked out from their whole seconds.

load ../common
load helpers

@test "freq: time, activity and samples, with the unknown time as a row" {
	cleanly rows_ms actor,freq_khz,samples,time_ns,pct,active_ns,active_pct,activity_unknown_ns \
		"$POWER/cpus.txt"
	assert_output - <<-END
		cpu0 - 0 2000 20 1000 10 1000
		cpu0 500000 2 4000 40 1000 10 0
		cpu0 1000000 1 4000 40 0 0 0
		cpu1 - 0 2000 20 0 0 2000
		cpu1 500000 2 4000 40 0 0 2000
		cpu1 1000000 1 4000 40 2000 20 0
	END
}

@test "freq: a record has the documented keys, in order" {
	cleanly tc-freqhist "$POWER/cpus.txt"
	assert_line --index 0 '{"actor":"cpu0","source":"cpufreq","freq_khz":null,"samples":0,"time_ns":2000000000,"pct":20,"active_ns":1000000000,"active_pct":10,"activity_unknown_ns":1000000000}'
}

@test "freq: a group is active as soon as one CPU is, and replaces its CPUs" {
	for cpus in 0-1 1,0 0x3 00000003 00000000,00000003; do
		cleanly rows_ms actor,freq_khz,time_ns,active_ns,activity_unknown_ns \
			--group "pair=$cpus" "$POWER/cpus.txt"
		assert_output - <<-END
			pair - 2000 1000 1000
			pair 500000 4000 1000 1000
			pair 1000000 4000 2000 0
		END
	done
	assert_equal "$(rows actor --group pair=0-1 --per-cpu "$POWER/cpus.txt" | uniq | xargs)" \
		'pair cpu0 cpu1'
}

@test "freq: every other source, each in its own unit" {
	cleanly rows_ms actor,source,freq_khz,time_ns,active_ns --clock . "$POWER/devices.txt"
	assert_output - <<-END
		cpu0 cpufreq 600000 2000 -
		cpu0 cpufreq 700000 2000 -
		cpu1 cpufreq 850000 4000 -
		cpu2 cpufreq 2474999 4000 -
		cpu3 cpufreq 2200341 4000 -
		bimc_clk clock 0 2000 -
		bimc_clk clock 19200 1000 -
		bimc_clk clock 100000 1000 -
		gpu0 gpu 350000 1000 -
		gpu0 gpu 700000 3000 -
		gpu1 gpu 315000 4000 -
		gpu2 gpu 257000 4000 -
		rtc clock 32.768 4000 -
		soc:bus devfreq 200000 2000 -
		soc:bus devfreq 400000 2000 -
	END
}

@test "freq: clocks are left out unless --clock names them" {
	run rows source "$POWER/devices.txt"
	refute_line clock
	assert_equal "$(rows actor,source --clock '^rt' "$POWER/devices.txt" | grep clock)" 'rtc clock'
}

@test "freq: masks compare by value, and a group names them" {
	cleanly rows_ms actor,source,freq_khz,samples,time_ns --group big=4-5 "$POWER/governor.txt"
	assert_output - <<-END
		big in 1000000 2 3000
		big in 2000000 1 1000
		big out 1000000 1 3000
		big out 2000000 2 1000
		ff9a0000.gpu in 487500 1 3000
		ff9a0000.gpu in 650000 1 1000
		ff9a0000.gpu out 650000 1 4000
	END
	assert_equal "$(rows actor "$POWER/governor.txt" | head -n 1)" cpu4-5
}

@test "freq: bins are equal, show when empty, and the last is closed" {
	cleanly rows_ms freq_khz,freq_to_khz,samples,time_ns --bins 4 --group pair=0-1 "$POWER/cpus.txt"
	assert_output - <<-END
		- - 0 2000
		500000 625000 2 4000
		625000 750000 0 0
		750000 875000 0 0
		875000 1000000 1 4000
	END
}

@test "freq: a group whose CPUs disagree gets a warning" {
	run --separate-stderr tc-freqhist --group all=0-1 "$POWER/devices.txt"
	assert_success
	assert_stderr_has "takes the frequency of cpu0, but cpu1 ran at others"
	run --separate-stderr tc-freqhist --group none=8-9 "$POWER/cpus.txt"
	assert_stderr_has "no event is about the CPUs of 'none'"
}

@test "idle: states of CPUs, and the shallowest for a group" {
	cleanly rows_ms actor,state,entries,time_ns -r idle --group pair=0-1 --per-cpu "$POWER/cpus.txt"
	assert_output - <<-END
		pair - 0 2000
		pair -1 2 4000
		pair 0 2 4000
		cpu0 - 0 1000
		cpu0 -1 1 2000
		cpu0 0 1 7000
		cpu1 - 0 4000
		cpu1 -1 1 2000
		cpu1 0 1 2000
		cpu1 1 1 2000
	END
}

@test "idle: sched_switch can tell instead" {
	grep -v LOST "$POWER/gaps.txt" >trace.txt
	cleanly rows_ms actor,state,time_ns -r idle --activity sched_switch trace.txt
	assert_output - <<-END
		cpu0 - 2000
		cpu0 -1 1000
		cpu0 0 2000
		cpu1 - 1000
		cpu1 -1 4000
	END
}

# Of 500, 1000 and 500 MHz, the mean is 2000 / 3 and the deviation 500 / sqrt(3).
@test "summary: means by time, by active time and by samples" {
	cleanly tc-freqhist -r summary --group pair=0-1 "$POWER/cpus.txt"
	assert_output '{"actor":"pair","source":"cpufreq","first_ts":10.000000,"last_ts":20.000000,"window_ns":10000000000,"unknown_ns":2000000000,"mean_khz":750000,"std_khz":250000,"active_mean_khz":833333.333,"samples":3,"sample_mean_khz":666666.667,"sample_std_khz":288675.135,"min_khz":500000,"max_khz":1000000,"transitions":2,"active_ns":4000000000,"active_pct":40,"capped_ns":null,"capped_pct":null,"limited_ns":null,"limited_pct":null}'
}

@test "summary: time under a cap, from the governor, a cooling device or the policy" {
	cleanly rows_ms actor,source,capped_ns,capped_pct -r summary "$POWER/governor.txt"
	assert_line 'cpu4-5 out 3000 75'
	assert_line 'ff9a0000.gpu out 0 0'
	cleanly rows_ms actor,capped_ns,limited_ns,limited_pct -r summary "$POWER/devices.txt"
	assert_line 'cpu0 3000 3000 75'
	assert_line 'cpu1 - - -'
	assert_line 'soc:bus 1000 - -'
}

@test "summary: a limit counts when it fell before the window, or only its fall was logged" {
	printf 'k-1 [000] %s cpu_id=0\n' '1.0: cpu_frequency: state=2000' \
		'2.0: cpu_frequency_limits: min=300 max=1000' '2.0: cpu_frequency: state=1000' \
		'11.0: cpu_idle: state=1' >trace.txt
	cleanly rows limited_pct -r summary trace.txt
	assert_output 90
	cleanly rows limited_pct -r summary --from 3 trace.txt
	assert_output 100
}

@test "a buffer whose start was overwritten is not passed over in silence" {
	run --separate-stderr tc-freqhist < <(echo '# entries-in-buffer/entries-written: 4/900' &&
		changes 4 1 2)
	assert_success
	assert_stderr_has '896 events were overwritten'
}

@test "summary: throttling that names no CPU is not passed over in silence" {
	sed s/cpufreq-cpu0/thermal-cpufreq-0/ "$POWER/devices.txt" >trace.txt
	run --separate-stderr rows actor,capped_ns -r summary trace.txt
	assert_line 'cpu0 -'
	assert_stderr_has 'thermal-cpufreq-0 held CPUs back'
}

@test "series: changes only, actual and granted" {
	cleanly rows ts,source,freq_khz -r series --jq 'select(.actor == "cpu4-5")' "$POWER/governor.txt"
	assert_output - <<-END
		0.000000 in 2000000
		0.000000 out 2000000
		1.000000 in 1000000
		1.000000 out 1000000
		4.000000 out 2000000
	END
}

@test "load: normalised by the highest frequency, even a later one, from a pipe too" {
	cleanly rows actor,load,normalized_load -r load < <(cat "$POWER/governor.txt")
	assert_output - <<-END
		cpu4-5 150 75
		ff9a0000.gpu 80 60
		cpu4-5 - -
		cpu4-5 40 10
		ff9a0000.gpu 10 10
	END
}

@test "load: --max-freq gives the true top, and a wrong one is pointed out" {
	cleanly rows actor,normalized_load -r load --group big=4-5 --max-freq big=3000000 \
		"$POWER/governor.txt"
	assert_line --index 0 'big 50'
	run --separate-stderr tc-freqhist -r load --max-freq cpu4-5=2000 --max-freq gup=1 \
		"$POWER/governor.txt"
	assert_stderr_has "'cpu4-5' reached 2000000 kHz"
	assert_stderr_has "no actor called 'gup'"
}

@test "temp: samples and bins, with zones kept apart" {
	cleanly rows ts,zone,temp_c -r temp "$POWER/governor.txt"
	assert_output - <<-END
		0.000000 soc -0.5
		1.000000 soc 39.5
		1.000000 soc#1 25
		3.000000 soc 79.5
	END
	cleanly rows_ms zone,temp_c,temp_to_c,samples,time_ns -r temp --bins 2 "$POWER/governor.txt"
	assert_output - <<-END
		soc -0.5 39.5 1 1000
		soc 39.5 79.5 2 3000
		soc#1 25 25 1 3000
	END
}

@test "cooling: time in each state of each device" {
	cleanly rows_ms device,state,samples,time_ns -r cooling "$POWER/devices.txt"
	assert_output - <<-END
		cpufreq-cpu0 0 1 1000
		cpufreq-cpu0 2 1 3000
		devfreq-soc:bus - 0 3000
		devfreq-soc:bus 1 1 1000
		pwm-fan - 0 4000
		pwm-fan 3 1 0
	END
}
