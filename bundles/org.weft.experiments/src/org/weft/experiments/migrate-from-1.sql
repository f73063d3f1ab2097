DROP TABLE region_summary;
DROP TABLE pattern_summary;

ALTER TABLE experiment ADD COLUMN worker_count INTEGER;
ALTER TABLE experiment ADD COLUMN worker_useful_s REAL;
ALTER TABLE experiment ADD COLUMN unanalysed_s REAL;
ALTER TABLE experiment ADD COLUMN pessimistic_ideal_s REAL;
