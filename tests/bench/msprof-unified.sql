-- A made-up unified database for the numbers in the table `run`: operators of 40 types, each with
-- 24 counters, and a collective after every 100. As in real ones, one counter follows another.
CREATE TEMP TABLE counters AS SELECT 200 + key AS id, value AS name FROM json_each('[
  "aic_total_time", "aic_total_cycles", "aic_mac_time", "aic_mac_ratio", "aic_scalar_time",
  "aic_scalar_ratio", "aic_mte1_time", "aic_mte1_ratio", "aic_mte2_time", "aic_mte2_ratio",
  "aic_fixpipe_time", "aic_fixpipe_ratio", "aic_icache_miss_rate", "aiv_total_time",
  "aiv_total_cycles", "aiv_vec_time", "aiv_vec_ratio", "aiv_scalar_time", "aiv_scalar_ratio",
  "aiv_mte2_time", "aiv_mte2_ratio", "aiv_mte3_time", "aiv_mte3_ratio", "aiv_icache_miss_rate"]');

CREATE TABLE STRING_IDS (id INTEGER PRIMARY KEY, value TEXT);
INSERT INTO STRING_IDS VALUES (1, 'AI_CORE'), (2, 'ND;ND'), (3, 'FLOAT;FLOAT'),
  (4, '"4096,1024;1024,1024"'), (5, 'hcom_allReduce_');
INSERT INTO STRING_IDS SELECT 100 + n, 'Operator' || n FROM run WHERE n < 40;
INSERT INTO STRING_IDS SELECT * FROM counters;
INSERT INTO STRING_IDS SELECT 1000 + n, 'hcom_allReduce__101_' || n || '_1' FROM run WHERE n % 100 = 0;

CREATE TABLE TASK AS
SELECT 1767225600000000000 + n * 50000 AS startNs,
  1767225600000002000 + n * 50000 + n * 7919 % 40000 AS endNs, 0 AS deviceId, n AS connectionId,
  n AS globalTaskId, 1 AS taskType, 4294967295 AS contextId, 2 AS streamId, n % 65536 AS taskId,
  4294967295 AS modelId FROM run;
CREATE INDEX TaskIndex ON TASK (startNs, globalTaskId);

CREATE TABLE COMPUTE_TASK_INFO (name, globalTaskId INTEGER PRIMARY KEY, blockDim, mixBlockDim,
  taskType, opType, inputFormats, inputDataTypes, inputShapes, outputFormats, outputDataTypes,
  outputShapes);
INSERT INTO COMPUTE_TASK_INFO SELECT 100 + n % 40, n, 24, 0, 1, 100 + n % 40, 2, 3, 4, 2, 3, 4 FROM run;

CREATE TABLE COMMUNICATION_OP AS
SELECT 1000 + globalTaskId AS opName, startNs + 1000 AS startNs, startNs + 45000 AS endNs,
  connectionId, 5 AS opType FROM TASK WHERE globalTaskId % 100 = 0;

CREATE TABLE CANN_API (startNs, connectionId INTEGER PRIMARY KEY);
INSERT INTO CANN_API SELECT startNs - 20000, connectionId FROM TASK;

CREATE TABLE AICORE_FREQ AS SELECT 0 AS deviceId, 1800 AS freq;

CREATE TABLE TASK_PMU_INFO (globalTaskId INTEGER, name INTEGER, value NUMERIC);
INSERT INTO TASK_PMU_INFO
SELECT n, id, iif(name LIKE 'aiv%', 0, (1 + n * id % 997) * iif(name GLOB '*_ra*', 0.0010003, 41))
FROM counters CROSS JOIN run;
