PRAGMA application_id = 1464157780;
PRAGMA user_version = 2;

CREATE TABLE IF NOT EXISTS application (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);

CREATE TABLE IF NOT EXISTS version (
  id INTEGER PRIMARY KEY,
  application INTEGER NOT NULL REFERENCES application,
  name TEXT NOT NULL,
  UNIQUE (application, name));

CREATE TABLE IF NOT EXISTS machine (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);

CREATE TABLE IF NOT EXISTS experiment (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  version INTEGER NOT NULL REFERENCES version,
  machine INTEGER NOT NULL REFERENCES machine,
  name TEXT NOT NULL, trace TEXT NOT NULL, added TEXT NOT NULL,
  ranks INTEGER NOT NULL, threads INTEGER NOT NULL,
  duration_s REAL NOT NULL, mean_useful_s REAL NOT NULL, most_useful_s REAL NOT NULL, ideal_s REAL NOT NULL,
  busiest_rank INTEGER NOT NULL,
  worker_count INTEGER, worker_useful_s REAL, unanalysed_s REAL, pessimistic_ideal_s REAL);

CREATE TABLE region (
  experiment INTEGER NOT NULL REFERENCES experiment ON DELETE CASCADE,
  id INTEGER NOT NULL, name TEXT NOT NULL,
  PRIMARY KEY (experiment, id)) WITHOUT ROWID;

-- A run's call tree, numbered in pre-order. The root has id 0 and a NULL parent.
CREATE TABLE call_path (
  experiment INTEGER NOT NULL REFERENCES experiment ON DELETE CASCADE,
  id INTEGER NOT NULL, parent INTEGER, region INTEGER NOT NULL,
  PRIMARY KEY (experiment, id)) WITHOUT ROWID;

CREATE TABLE region_total (
  experiment INTEGER NOT NULL REFERENCES experiment ON DELETE CASCADE,
  call_path INTEGER NOT NULL, calls INTEGER NOT NULL,
  own_s REAL NOT NULL, useful_s REAL NOT NULL, waiting_s REAL NOT NULL,
  instructions REAL NOT NULL, cycles REAL NOT NULL,
  point_to_point_s REAL NOT NULL, collective_s REAL NOT NULL, io_s REAL NOT NULL,
  synchronisation_s REAL NOT NULL, control_s REAL NOT NULL, loss_s REAL NOT NULL, unidentified_s REAL NOT NULL,
  unanalysed_s REAL,
  PRIMARY KEY (experiment, call_path)) WITHOUT ROWID;

CREATE TABLE pattern_total (
  experiment INTEGER NOT NULL REFERENCES experiment ON DELETE CASCADE,
  id INTEGER NOT NULL, call_path INTEGER NOT NULL, pattern TEXT NOT NULL,
  messages INTEGER NOT NULL, bytes INTEGER NOT NULL, mpi_s REAL NOT NULL,
  PRIMARY KEY (experiment, id)) WITHOUT ROWID;
