# Made-up trace text for tc-freqhist: awk -v shape=SHAPE -v lines=N [-v cpus=N] -f power.awk
# The numbers come from a fixed generator, so every awk writes the same trace.
function random(limit) {
	seed = seed * 16807 % 2147483647
	return seed % limit
}
function event(cpu, name, body) {
	us += 1 + random(40)
	printf "%16s-%-5d [%03d] %5d.%06d: %-21s %s\n", "<idle>", 0, cpu, 1000 + us / 1e6, us % 1e6,
		name ":", body
}
function idle(cpu) {
	asleep[cpu] = !asleep[cpu]
	event(cpu, "cpu_idle", "state=" (asleep[cpu] ? random(3) : "4294967295") " cpu_id=" cpu)
}
function frequency(cpu) {
	event(cpu, "cpu_frequency", "state=" 300000 + 100000 * random(20) " cpu_id=" cpu)
}
function mixed(cpu,    pick) {
	pick = random(100)
	if (pick < 53)
		idle(cpu)
	else if (pick < 55)
		frequency(cpu)
	else
		event(cpu, "sched_switch", "swapper/" cpu ":0 [120] R ==> kworker/1:2:" random(3000) " [120]")
}
function thermal(line,    mask, khz) {
	mask = "cpus=00000000,000000" (random(2) ? "0f" : "f0")
	khz = 800000 + 100000 * random(12)
	if (line % 4 == 3)
		event(0, "cdev_update", "type=cpufreq-cpu" 4 * random(2) " target=" random(3))
	else if (line % 4 == 0)
		event(0, "thermal_temperature",
			"thermal_zone=zone" random(4) " id=0 temp_prev=70000 temp=" 60000 + random(20000))
	else if (line % 4 == 1)
		event(0, "thermal_power_cpu_get_power", mask " freq=" khz " load={" random(101) " " \
			random(101) " 0 100} dynamic_power=2440 static_power=0")
	else
		event(0, "thermal_power_cpu_limit", mask " freq=" khz " cdev_state=" random(3) " power=2429")
}
function marked(line, cpu) {
	if (line % 1000 == 100 || line % 1000 == 900)
		event(cpu, "tracing_mark_write", "TRACE_MARKER_" (line % 1000 == 100 ? "START" : "STOP"))
	else if (line % 2)
		event(cpu, "tracing_mark_write", line % 4 == 1 ? "B|594|composite frame " line : "E|594")
	else
		mixed(cpu)
}
BEGIN {
	seed = 1
	cpus = cpus ? cpus : 6
	for (line = 0; line < lines; line++) {
		cpu = random(cpus)
		if (shape == "frequency")
			frequency(cpu)
		else if (shape == "thermal")
			thermal(line)
		else if (shape == "markers")
			marked(line, cpu)
		else if (shape == "clocks")
			event(cpu, "clock_set_rate", "clock_" line " state=19200000 cpu_id=" cpu)
		else if (shape == "pstate")
			event(cpu, "pstate_sample", "core_busy=94 scaled=97 from=26 to=26 mperf=1230597 " \
				"aperf=1221398 tsc=32838118 freq=" 800000 + 97 * random(30000) " io_boost=0")
		else if (shape == "gaps" && line % 10 == 9)
			print "CPU:" cpu " [LOST 12 EVENTS]"
		else
			mixed(cpu)
	}
}
