# The reports on made-up runs, against answers worked out from tests/fixtures/msprof/README.md.

load ../common
load helpers

@test "ops: totals, percentiles, and the bound weighted by cycles" {
	cleanly rows type,core,count,total_us,pct,min_us,mean_us,p50_us,p99_us,max_us,bound,bound_ratio -r ops "$CSV"
	assert_output - <<'END'
MatMul AI_CORE 2 300.000 65.217 100.000 150.000 150.000 199.000 200.000 mte2 0.8
Add AI_VECTOR_CORE 1 100.000 21.739 100.000 100.000 100.000 100.000 100.000 mte2 0.9
Attention MIX_AIC 1 50.000 10.87 50.000 50.000 50.000 50.000 50.000 scalar 0.9
Cast AI_CPU 1 10.000 2.174 10.000 10.000 10.000 10.000 10.000 - -
END
}

@test "ops: by name where the type is unknown, by any keys, and of the collectives" {
	cleanly rows type,name,count -r ops < <(tasks_csv 1,a,N/A,0,1 1,b,N/A,1,5 1,a,N/A,6,1)
	assert_output $'- b 1\n- a 2'
	cleanly ms-metrics -r ops --by bound,stream_id -f csv "$CSV"
	assert_line --index 0 bound,stream_id,count,total_us,pct,min_us,mean_us,p50_us,p99_us,max_us,bound_ratio
	assert_line --index 1 --partial mte2,2,1,200.000,
	cleanly rows type,total_us -r ops --collectives "$CSV"
	assert_output 'hcom_allReduce_ 60.000'
	trouble "--by: 'shape' is not a key" ms-metrics -r ops --by name,shape "$CSV"
	trouble 'need -r ops' ms-metrics --by name "$CSV"
}

@test "time: unions and not sums, in whatever order the rows are" {
	columns=span_us,compute_us,communication_us,overlap_us,exposed_communication_us,idle_us
	cleanly rows $columns -r time "$CSV"
	assert_output '520.000 410.000 60.000 10.000 50.000 60.000'
	cleanly rows $columns -r time < <(head -n 1 "$CSV" && sed 1d "$CSV" | tac)
	assert_output '520.000 410.000 60.000 10.000 50.000 60.000'
}

@test "time: the kernels that serve a collective are not compute" {
	tasks_csv 1,a,AI_CORE,0,10 1,allreduceAicpuKernel,AI_CPU,5,95 1,hcom_allReduce__1_0_1,HCCL,50,50 \
		1,allReduceAivKernel,COMMUNICATION,60,30 >run.csv
	cleanly rows compute_us,communication_us,idle_us -r time run.csv
	assert_output '10.000 50.000 40.000'
}

@test "gaps: the tasks on each side, and whether the host was late" {
	whole_profile PROF
	cleanly rows start_us,duration_us,before,after,host_late,host_late_us -r gaps PROF
	assert_output - <<'END'
1767225600000200.123 30.000 hcom_allReduce__7_0_1 mix_c true 20.000
1767225600000280.123 20.000 mix_c matmul_a false 0.000
1767225600000500.123 10.000 matmul_a cast_d true 10.000
END
	cleanly rows duration_us,host_late -r gaps --min-gap 20 "$CSV"
	assert_output '30.000 -'
}

@test "gaps: a long task hides the waits under it, and a step that is left out is no gap" {
	tasks_csv 1,long,AI_CORE,0,100 1,short,AI_CORE,10,5 2,next,AI_CORE,103,7 3,last,AI_CORE,111,1 >run.csv
	cleanly rows before,after,duration_us,between_steps -r gaps run.csv
	assert_output $'long next 3.000 true\nnext last 1.000 true'
	cleanly ms-metrics -r gaps --step 1,3 run.csv
	assert_output ''
}

rank() {
	mkdir -p "job/$1/ASCEND_PROFILER_OUTPUT"
	echo '{}' >"job/$1/profiler_info_$1.json"
	tasks_csv "${@:2}" >"job/$1/ASCEND_PROFILER_OUTPUT/kernel_details.csv"
}

@test "ranks: by durations, so that clocks may differ, with repeated names and subgroups" {
	rank 0 1,hcom_a,HCCL,0,50 1,hcom_a,HCCL,100,10 1,hcom_alone,HCCL,200,99
	rank 1 1,hcom_a,HCCL,9020,30 1,hcom_a,HCCL,9095,15 1,hcom_b,HCCL,9200,8
	rank 2 1,op,AI_CORE,0,40 1,hcom_a,HCCL,40,10 1,hcom_a,HCCL,98,12 1,hcom_b,HCCL,203,5
	cleanly rows rank,collectives,last_count,late_us,max_late_us,max_late_at,waited_us,compute_us -r ranks job
	assert_output - <<'END'
2 3 2 46.000 40.000 hcom_a 2.000 40.000
1 3 0 20.000 20.000 hcom_a 28.000 0.000
0 2 1 5.000 5.000 hcom_a 40.000 0.000
END
	trouble 'only one has tasks' ms-metrics -r ranks --rank 1 job
	cp -R job again
	trouble 'rank 0 is there twice' ms-metrics -r ranks job again
	rank 1 1,hcom_other,HCCL,0,5
	trouble 'no two ranks share' ms-metrics -r ranks --rank 0,1 job
}

@test "findings: ranked by what is at stake, with their evidence" {
	whole_profile PROF
	cleanly rows finding,subject,at_stake_us -r findings PROF
	assert_output - <<'END'
memory_bound Add 77.778
memory_bound MatMul 75.000
idle - 60.000
exposed_communication - 50.000
scalar_bound Attention 33.333
ai_cpu Cast 10.000
END
	cleanly ms-metrics -r findings --jq 'select(.finding == "idle") | .evidence' PROF
	assert_output --regexp 'idle for 11.5% of 520.0 us, in 3 gaps.*30.0 us, before mix_c.*For 50% of'
}

@test "findings: each once for all ranks, and the late rank among them" {
	cleanly rows finding,subject,rank,devices -r findings "$RANKS"
	assert_line 'idle - 1 2'
	assert_line 'late_rank rank 1 1 1'
	assert_line --regexp '^unused_cores MatMulV2 [01] 2$'
	assert_line --regexp '^conversion Cast [01] 2$'
	assert_line --regexp '^no_bound RmsNorm|^memory_bound Add'
}

@test "scheduler: names task by task, copies, and shares of the whole" {
	old_chip PROF
	cleanly rows device_id,task_id,name,api,count,total_us,pct,mean_us,waiting_us,pending_us -r scheduler PROF
	assert_output - <<'END'
0 1 conv KernelLaunch 2 60 48 30 1.5 0.25
0 1 kernel_relu KernelLaunch 1 30 24 30 2 0
0 100 - MemcpyAsync 2 25 20 12.5 10 -
0 2 - KernelLaunch 1 10 8 10 3 0
END
	rm -r PROF/device_0 PROF/host/sqlite/ge_info.db
	cleanly rows device_id,name,pct -r scheduler PROF
	assert_output $'0 kernel_conv 60\n0 kernel_relu 30\n0 - 10\n1 - 100'
}

@test "aic and aiv: the total first, old times in ms, and an unknown time" {
	old_chip PROF
	cleanly rows total,task_id,name,aicore_time_us,memory_bound -r aic PROF
	assert_output $'true - - 100 2\nfalse 1 conv 60 4.98\nfalse 2 - - 0'
	cleanly rows task_id -r aiv PROF
	assert_output 2
}

@test "aic and aiv on split cores" {
	whole_profile PROF
	cleanly rows task_id,name,aicore_time_us,bound -r aic PROF
	assert_output $'1 matmul_a 90 mac\n1 add_b 0 mte2\n1 matmul_a 180 mte2\n2 mix_c 25 scalar'
	cleanly ms-metrics -r aiv -f csv -c 'name,bound,metrics.*' PROF
	assert_line --index 0 name,bound,metrics.aiv_total_cycles,metrics.aiv_vec_ratio,metrics.aiv_mte2_ratio
	assert_line --index 4 mix_c,vec,900000,0.95,0.1
}

@test "the charts name what they show, and a name stays text" {
	for case in 'ops:FlashAttentionScore' 'time:exposed communication' 'ranks:rank 1' 'findings:late_rank' 'gaps:aclnnAdd'; do
		cleanly ms-metrics -r "${case%%:*}" -f svg "$RANKS"
		assert_output --partial "${case#*:}"
	done
	cleanly ms-metrics -r ops --by name -f html < <(tasks_csv '1,<b>&,AI_CORE,0,1')
	assert_output --partial '&lt;b&gt;&amp;'
	refute_output --partial '<b>&'
}

@test "ops: a task that was charged the idle cycles before it does not drown its group" {
	cleanly rows bound,bound_ratio -r ops <<'END'
Name,Type,Accelerator Core,Duration(us),aic_total_cycles,aic_mac_ratio,aic_mte2_ratio
a,MatMul,AI_CORE,20,300000000,0.0,0.002
a,MatMul,AI_CORE,20,800000,0.7,0.4
END
	assert_output 'mac 0.7'
}

@test "findings: a pipe is not blamed for the time of tasks without counters" {
	cleanly rows finding,at_stake_us -r findings <<'END'
Op Name,Task Type,Task Duration(us),aic_total_cycles,aic_mac_ratio,aic_scalar_ratio
a,N/A,100,100000,0.45,0.9
a,N/A,300,N/A,N/A,N/A
END
	assert_output 'scalar_bound 50.000'
}
