CREATE VIEW call_path_text AS
SELECT p.experiment, p.id, r.name, (
  WITH RECURSIVE ancestor (id, parent, region) AS (
    SELECT p.id, p.parent, p.region
    UNION ALL
    SELECT c.id, c.parent, c.region
    FROM ancestor a JOIN call_path c ON c.experiment = p.experiment AND c.id = a.parent AND c.id < a.id)
  SELECT json_group_array(name) FROM (
    SELECT n.name FROM ancestor a JOIN region n ON n.experiment = p.experiment AND n.id = a.region
    WHERE a.parent IS NOT NULL ORDER BY a.id)) AS path
FROM call_path p JOIN region r ON r.experiment = p.experiment AND r.id = p.region;

CREATE VIEW region_summary AS
SELECT t.experiment, path, name, calls, own_s, useful_s, waiting_s, instructions, cycles,
  point_to_point_s, collective_s, io_s, synchronisation_s, control_s, loss_s, unidentified_s, unanalysed_s
FROM region_total t JOIN call_path_text p ON p.experiment = t.experiment AND p.id = t.call_path;

CREATE VIEW pattern_summary AS
SELECT t.experiment, path, pattern, messages, bytes, mpi_s
FROM pattern_total t JOIN call_path_text p ON p.experiment = t.experiment AND p.id = t.call_path;
