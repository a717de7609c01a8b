# A made-up kernel_details.csv of one rank of a small transformer, in the profiler's spelling.
#   rank, steps, layers   which rank (1 has a slow host), and how much
#   after=1               a later revision: a faster Cast and a slower MatMul
#   distinct=1            profiler level 0, with a name of its own for every task
function operator(type, core, blocks, us, shapes, ratios) {
	types[++count] = type
	cores[count] = core
	block_counts[count] = blocks
	usual_us[count] = us
	inputs[count] = shapes
	pipes[count] = ratios
}

# The same in every awk, unlike rand().
function jitter() {
	state = state * 16807 % 2147483647
	return 0.98 + state % 400 / 10000
}

function group(us, blocks, ratios,   list, n, i, text) {
	n = split(ratios, list, " ")
	text = sprintf(",%.3f,%d", us, us * 1800 * blocks)
	for (i = 1; i <= n; i++)
		text = text sprintf(",%.3f,%s", us * list[i], list[i])
	return text (us ? ",0.002" : ",0.0")
}

function counters(i, us,   busy, n, text) {
	busy = us * 0.97
	if (cores[i] == "AI_VECTOR_CORE")
		return group(0, 0, "0.0 0.0 0.0 0.0 0.0") group(busy, block_counts[i], pipes[i]) ",0"
	if (cores[i] != "AI_CPU" && cores[i] != "COMMUNICATION")
		return group(busy, block_counts[i], pipes[i]) group(0, 0, "0.0 0.0 0.0 0.0") \
			sprintf(",%.3f", 97 * block_counts[i] / 24)
	for (n = 0; n < 25; n++)
		text = text ",N/A"
	return text
}

# An awk's numbers cannot hold all the digits of a start time.
function task(ids, name, type, core, wait, us, tensors, rest,   ns) {
	ns = int((now + wait) * 1000)
	printf "%d,%d,4294967295,%s,%s,%s,%s,%s,1767225%09d.%03d\t,%.3f,%.3f,%s%s\n", step, rank, ids,
		name, type, core == "COMMUNICATION" ? "N/A" : "dynamic", core, int(ns / 1000), ns % 1000,
		us, wait, tensors, rest
	now += wait + us
}

function compute(i, wait,   us, type, tensors, formats, data_types) {
	type = types[i]
	us = usual_us[i] * jitter() * (!after ? 1 : type == "Cast" ? 0.5 : type == "MatMulV3" ? 1.2 : 1)
	data_types = formats = inputs[i]
	gsub(/[^;]+/, "DT_BF16", data_types)
	gsub(/[^;]+/, "ND", formats)
	tensors = sprintf("%d,0,NO,\"\"\"%s\"\"\",%s,%s,\"\"\"4096,1024\"\"\",DT_BF16,ND,N/A",
		block_counts[i], inputs[i], data_types, formats)
	task(++number % 65536 ",2", "aclnn" type "_" (distinct ? number : type), distinct ? "N/A" : type,
		cores[i], wait, us, tensors, counters(i, us))
}

BEGIN {
	operator("RmsNorm", "AI_VECTOR_CORE", 48, 42, "4096,1024;1024", "0.52 0.21 0.61 0.24")
	operator("MatMulV3", "AI_CORE", 24, 310, "4096,1024;3072,1024", "0.88 0.31 0.52 0.83 0.12")
	operator("FlashAttentionScore", "MIX_AIC", 24, 520, "4096,1,1024;4096,1,1024", "0.35 0.9 0.3 0.55 0.6")
	operator("Cast", "AI_VECTOR_CORE", 48, 96, "4096,1024", "0.05 0.04 0.96 0.71")
	operator("MatMulV2", "AI_CORE", 8, 180, "4096,1024;1024,1024", "0.62 0.28 0.44 0.93 0.1")
	operator("Add", "AI_VECTOR_CORE", 48, 64, "4096,1024;4096,1024", "0.13 0.06 0.93 0.42")
	operator("Cumsum", "AI_CPU", 1, 140, "4096", "")
	cores[0] = "COMMUNICATION"
	state = 1 + rank + 2 * after
	printf "Step Id,Device_id,Model ID,Task ID,Stream ID,Name,Type,OP State,Accelerator Core,"
	printf "Start Time(us),Duration(us),Wait Time(us),Block Dim,Mix Block Dim,HF32 Eligible,"
	printf "Input Shapes,Input Data Types,Input Formats,Output Shapes,Output Data Types,"
	printf "Output Formats,Context ID,aicore_time(us),aic_total_cycles,"
	n = split("aic_mac aic_scalar aic_mte1 aic_mte2 aic_fixpipe aiv_vec aiv_scalar aiv_mte2 aiv_mte3", names, " ")
	for (i = 1; i <= n; i++)
		printf "%s%s_time(us),%s_ratio,", i == 6 ? "aic_icache_miss_rate,aiv_time(us),aiv_total_cycles," : "",
			names[i], names[i]
	print "aiv_icache_miss_rate,cube_utilization(%)"
	# Every rank leaves a step's collective at the same time.
	for (step = 1; step <= steps; step++) {
		for (layer = 1; layer <= layers; layer++)
			for (i = 1; i <= count; i++)
				if (cores[i] != "AI_CPU" || layer == 1)
					compute(i, (rank == 1 ? 70 : 12) * jitter())
		task("N/A,N/A", "hcom_allReduce__101_" step - 1 "_1", "hcom_allReduce_", "COMMUNICATION", 2,
			step * (1850 * layers + 600) - now - 2, "0,N/A,N/A,N/A,N/A,N/A,N/A,N/A,N/A,N/A", counters(0))
	}
}
