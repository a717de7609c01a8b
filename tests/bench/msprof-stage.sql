-- Made-up stage databases for the numbers in the table `run`, each attached under its file's name:
-- the scheduler's table and the counters of an Ascend 310, and the tasks' times.
CREATE TEMP TABLE tasks AS
SELECT n, n % 50000 AS task_id, 5 AS stream_id, n / 50000 AS batch_id, 2 + n * 7919 % 40000 / 997.0 AS us,
  n * 31 % 991 / 991.0 AS busy FROM run;

CREATE TABLE runtime.ReportTask AS
SELECT us / 220 AS timeratio, us * 2 AS time, 2 AS count, us AS avg, us * 0.9 AS min, us * 1.1 AS max,
  busy AS waiting, us * 2 AS running, busy / 3 AS pending, 'kernel AI core task' AS type,
  'KernelLaunch' AS api, task_id, stream_id, 0 AS device_id, batch_id FROM tasks ORDER BY us DESC;

CREATE TABLE runtime.MetricSummary AS
SELECT us / 1e3 AS total_time, round(us * 680) AS total_cycles,
  us * busy / 7e3 AS vec_time, busy / 7 AS vec_ratio, us * busy / 1e3 AS mac_time, busy AS mac_ratio,
  us * busy / 5e3 AS scalar_time, busy / 5 AS scalar_ratio, us * busy / 3e3 AS mte1_time,
  busy / 3 AS mte1_ratio, us * (1 - busy) / 1e3 AS mte2_time, 1 - busy AS mte2_ratio,
  us * busy / 9e3 AS mte3_time, busy / 9 AS mte3_ratio, busy / 99 AS icache_miss_rate,
  task_id, stream_id, batch_id FROM tasks;

CREATE TABLE ge_info.TaskInfo AS
SELECT 1 AS model_id, 'layer' || (n / 40) || '/Operator' || (n % 40) AS op_name, stream_id, task_id,
  2 AS block_num, 'AI_CORE' AS task_type, 'Operator' || (n % 40) AS op_type, batch_id,
  '"1,64,56,56"' AS input_shapes, 0 AS device_id, 4294967295 AS context_id FROM tasks;

CREATE TABLE memory_copy.TsMemcpyCalculation AS
SELECT 9 AS stream_id, n % 7000 AS task_id, n AS receive_time, n + 4 AS start_time, us AS duration,
  'other' AS type FROM tasks WHERE n % 100 = 0;

CREATE TABLE ascend_task.AscendTask AS
SELECT stream_id, task_id, 4294967295 AS context_id, batch_id, n * 50000 AS start_time,
  round(us * 1e3) AS duration FROM tasks;
