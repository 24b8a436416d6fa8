package coptcluster.server.store;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import java.sql.SQLException;
import java.util.List;

/** The database's layout, as the steps that lead to it. A released step never changes. */
final class Schema {
  /** Step n takes a database from version n to version n + 1. A new database has version 0. */
  static final List<String> STEPS =
      List.of(
          """
          CREATE TABLE content (id TEXT PRIMARY KEY, size INTEGER NOT NULL, bytes BLOB);

          CREATE TABLE job (
            number INTEGER PRIMARY KEY,
            id TEXT NOT NULL UNIQUE,
            user TEXT NOT NULL,
            proven INTEGER NOT NULL,
            key TEXT NOT NULL,
            sweep TEXT NOT NULL,
            name TEXT NOT NULL,
            state INTEGER NOT NULL,
            ended INTEGER NOT NULL,
            model TEXT NOT NULL,
            solution TEXT,
            log_size INTEGER NOT NULL DEFAULT 0,
            summary BLOB,
            record BLOB NOT NULL);
          CREATE UNIQUE INDEX job_by_key ON job (user, proven, key) WHERE key <> '';
          CREATE INDEX job_by_user ON job (user);
          CREATE INDEX job_by_sweep ON job (sweep);
          CREATE INDEX job_by_end ON job (ended);
          CREATE INDEX job_by_model ON job (model);

          CREATE TABLE usage (bytes INTEGER NOT NULL);
          INSERT INTO usage VALUES (0);
          CREATE TRIGGER content_added AFTER INSERT ON content
            BEGIN UPDATE usage SET bytes = bytes + new.size; END;
          CREATE TRIGGER content_deleted AFTER DELETE ON content
            BEGIN UPDATE usage SET bytes = bytes - old.size; END;
          CREATE TRIGGER log_grown AFTER UPDATE OF log_size ON job
            BEGIN UPDATE usage SET bytes = bytes + new.log_size - old.log_size; END;
          CREATE TRIGGER job_deleted AFTER DELETE ON job
            BEGIN UPDATE usage SET bytes = bytes - old.log_size; END;

          CREATE TABLE history (
            job TEXT NOT NULL,
            kind TEXT NOT NULL,
            user TEXT NOT NULL,
            machine TEXT NOT NULL,
            address TEXT NOT NULL,
            node TEXT NOT NULL,
            engine TEXT NOT NULL,
            ended INTEGER NOT NULL,
            wait_seconds REAL NOT NULL,
            seconds REAL NOT NULL,
            peak_megabytes REAL,
            status TEXT NOT NULL,
            stopped_by TEXT NOT NULL,
            attempts INTEGER NOT NULL,
            proven INTEGER NOT NULL DEFAULT 0);
          CREATE INDEX history_by_user ON history (user, ended);
          CREATE INDEX history_by_end ON history (ended);
          """,
          // Rows that are there already get the empty fingerprint, and so stay with their names.
          """
          ALTER TABLE job ADD COLUMN fingerprint TEXT NOT NULL DEFAULT '';
          DROP INDEX job_by_key;
          CREATE UNIQUE INDEX job_by_key ON job (key, user, proven, fingerprint) WHERE key <> '';
          CREATE INDEX job_by_fingerprint ON job (fingerprint);

          ALTER TABLE history ADD COLUMN fingerprint TEXT NOT NULL DEFAULT '';
          CREATE INDEX history_by_fingerprint ON history (fingerprint, ended);
          """,
          "ALTER TABLE history ADD COLUMN checked TEXT NOT NULL DEFAULT ''",
          """
          CREATE TABLE waiting_result (
            session TEXT PRIMARY KEY,
            since INTEGER NOT NULL,
            size INTEGER NOT NULL,
            verifier BLOB NOT NULL,
            user TEXT NOT NULL,
            machine TEXT NOT NULL,
            address BLOB NOT NULL,
            proven INTEGER NOT NULL,
            fingerprint TEXT NOT NULL,
            engine TEXT NOT NULL,
            ended_by TEXT NOT NULL,
            revoked INTEGER NOT NULL,
            job TEXT NOT NULL,
            retry_key INTEGER NOT NULL);

          CREATE TABLE waiting_event (
            session TEXT NOT NULL,
            sequence INTEGER NOT NULL,
            event BLOB NOT NULL,
            content TEXT,
            PRIMARY KEY (session, sequence));
          """,
          // A row of history_sum with no status holds token time. 900000 ms are a quarter of an
          // hour.
          """
          ALTER TABLE history ADD COLUMN name TEXT NOT NULL DEFAULT '';
          ALTER TABLE history ADD COLUMN action TEXT NOT NULL DEFAULT 'solve';
          ALTER TABLE history ADD COLUMN objective REAL;
          ALTER TABLE history ADD COLUMN gap REAL;
          ALTER TABLE history ADD COLUMN logged INTEGER NOT NULL DEFAULT 0;
          ALTER TABLE history ADD COLUMN session TEXT NOT NULL DEFAULT '';
          ALTER TABLE history ADD COLUMN loop TEXT NOT NULL DEFAULT '';
          ALTER TABLE history ADD COLUMN folded INTEGER NOT NULL DEFAULT 0;
          ALTER TABLE history ADD COLUMN solves INTEGER NOT NULL DEFAULT 1;
          ALTER TABLE history ADD COLUMN total_seconds REAL NOT NULL DEFAULT 0;
          ALTER TABLE history ADD COLUMN search_text TEXT NOT NULL DEFAULT '';
          UPDATE history SET name = coalesce((SELECT name FROM job WHERE id = history.job), '')
            WHERE kind = 'batch';
          UPDATE history SET search_text = search_text(name || ' ' || user || ' ' || job);
          CREATE INDEX history_by_job ON history (job);
          CREATE INDEX history_by_loop ON history (loop, ended) WHERE loop <> '';
          CREATE INDEX history_by_end_unfolded ON history (ended) WHERE folded = 0;
          CREATE INDEX history_by_session ON history (session, name, ended)
            WHERE folded = 0 AND session <> '';

          CREATE TABLE history_log (
            job TEXT PRIMARY KEY,
            ended INTEGER NOT NULL,
            size INTEGER NOT NULL,
            text BLOB NOT NULL);
          CREATE INDEX history_log_by_end ON history_log (ended);
          CREATE TABLE history_log_total (bytes INTEGER NOT NULL);
          INSERT INTO history_log_total VALUES (0);
          CREATE TRIGGER history_log_added AFTER INSERT ON history_log
            BEGIN UPDATE history_log_total SET bytes = bytes + new.size; END;
          CREATE TRIGGER history_log_deleted AFTER DELETE ON history_log
            BEGIN UPDATE history_log_total SET bytes = bytes - old.size; END;

          CREATE TABLE history_sum (
            start INTEGER NOT NULL,
            user TEXT NOT NULL,
            proven INTEGER NOT NULL,
            fingerprint TEXT NOT NULL,
            status TEXT NOT NULL,
            jobs INTEGER NOT NULL DEFAULT 0,
            wait_seconds REAL NOT NULL DEFAULT 0,
            seconds REAL NOT NULL DEFAULT 0,
            peak_megabytes REAL,
            token_millis INTEGER NOT NULL DEFAULT 0,
            PRIMARY KEY (start, user, proven, fingerprint, status)) WITHOUT ROWID;
          INSERT INTO history_sum
            SELECT ended / 900000 * 900000, user, proven, fingerprint, status,
              count(*), sum(wait_seconds), sum(seconds), max(peak_megabytes), 0
            FROM history GROUP BY 1, 2, 3, 4, 5;
          CREATE TRIGGER history_added AFTER INSERT ON history BEGIN
            INSERT INTO history_sum
              VALUES (new.ended / 900000 * 900000, new.user, new.proven, new.fingerprint, new.status,
                1, new.wait_seconds, new.seconds, new.peak_megabytes, 0)
              ON CONFLICT DO UPDATE SET
                jobs = jobs + 1,
                wait_seconds = wait_seconds + excluded.wait_seconds,
                seconds = seconds + excluded.seconds,
                peak_megabytes = coalesce(max(peak_megabytes, excluded.peak_megabytes),
                  peak_megabytes, excluded.peak_megabytes);
          END;
          """,
          """
          CREATE TABLE short_log (job INTEGER PRIMARY KEY, text BLOB NOT NULL);
          CREATE TRIGGER short_log_orphaned AFTER DELETE ON job
            BEGIN DELETE FROM short_log WHERE job = old.number; END;
          """);

  private Schema() {}

  /** Each step is one transaction, so that a crash leaves one version or the next. */
  static void migrate(Sql sql, List<String> steps) throws SQLException {
    long found = sql.number("PRAGMA user_version");
    if (found > steps.size()) {
      throw new Refusal(
          ErrorCode.STORAGE,
          "the job store was written by a later release (its version is %d, and this one knows %d); upgrade the server"
              .formatted(found, steps.size()));
    }
    for (int version = (int) found; version < steps.size(); version++) {
      sql.script(
          "BEGIN IMMEDIATE;"
              + steps.get(version)
              + ";PRAGMA user_version = "
              + (version + 1)
              + ";COMMIT");
    }
  }
}
