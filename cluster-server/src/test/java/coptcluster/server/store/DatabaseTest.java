package coptcluster.server.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.packed.FilePayload;
import coptcluster.model.packed.Spool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class DatabaseTest {
  @TempDir Path folder;

  private static CompletableFuture<Integer> add(Database database, String id, int bytes) {
    return database.write(
        sql -> sql.update("INSERT INTO content VALUES (?, ?, ?)", id, bytes, new byte[bytes]));
  }

  private static List<String> ids(Database database) {
    return database.read(
        sql -> sql.query("SELECT id FROM content ORDER BY id", row -> row.getString(1)));
  }

  @Test
  void gatheredWritesKeepTheirOrderAndAreNotLostToAClose() {
    List<CompletableFuture<Integer>> writes = new ArrayList<>();
    Database closed;
    try (Database database = new Database(folder)) {
      closed = database;
      // Many times what one commit takes.
      for (int index = 0; index < 3_000; index++) {
        long expected = index;
        writes.add(
            database.write(
                index == 1_500 ? Database.Pace.AT_ONCE : Database.Pace.GATHERED,
                sql -> sql.update("UPDATE usage SET bytes = bytes + 1 WHERE bytes = ?", expected)));
      }
    }

    assertThat(writes).allSatisfy(write -> assertThat(write).isCompletedWithValue(1));
    assertThat(closed.write(Database.Pace.GATHERED, sql -> 1)).isCompletedExceptionally();
  }

  @Test
  void aFullDatabaseRefusesAWriteAndLosesNoEarlierOne() {
    try (Database database = new Database(folder.resolve("odd ?#%name"))) {
      Database.await(add(database, "a", 1_000));
      // SQLite then fails just as it does on a full disk, until the connection is made anew.
      Database.await(database.write(sql -> sql.number("PRAGMA max_page_count = 1")));

      assertThatThrownBy(() -> Database.await(add(database, "b", 100_000)))
          .isInstanceOfSatisfying(
              Refusal.class, refusal -> assertThat(refusal.code()).isEqualTo(ErrorCode.STORAGE))
          .hasMessageContaining("full");

      Database.await(add(database, "c", 100_000));
      assertThat(ids(database)).containsExactly("a", "c");
      assertThat(database.<Long>read(sql -> sql.number("SELECT bytes FROM usage")))
          .isEqualTo(101_000);
    }
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "it cannot flush a folder")
  void eachNewFolderOnTheWayToALargeModelIsFlushed() throws IOException {
    Path model = Files.write(folder.resolve("model"), new byte[Spool.MAX_IN_MEMORY_BYTES + 1]);
    Content content = Content.of(FilePayload.of(model));
    Path store = folder.resolve("store");
    Path events = folder.resolve("events.jfr");
    try (Recording recording = new Recording();
        Database database = new Database(store)) {
      recording.enable("jdk.FileForce").withoutThreshold();
      recording.start();
      Database.await(
          database.write(
              sql -> {
                new Contents(database).add(sql, content);
                return true;
              }));
      recording.dump(events);
    }

    assertThat(RecordingFile.readAllEvents(events))
        .map(flush -> flush.getString("path"))
        .contains(folder.toString(), store.toString(), store.resolve("files").toString());
  }

  @Test
  void aMigrationIsWholeOrNothingAndALaterVersionIsRefused() throws SQLException {
    try (Database database = new Database(folder)) {
      Database.await(add(database, "a", 1));
      assertThatThrownBy(() -> migrate(database, "DELETE FROM content; nonsense"))
          .hasMessageContaining("nonsense");
      migrate(database, "UPDATE content SET id = id || '+'");
      migrate(database, "UPDATE content SET id = id || '+'");
      assertThat(ids(database)).containsExactly("a+");
    }
    try (Database earlierRelease = new Database(folder)) {
      assertThatThrownBy(() -> ids(earlierRelease))
          .hasMessageContaining("written by a later release");
    }
  }

  private static void migrate(Database database, String nextStep) {
    database.read(
        sql -> {
          Schema.migrate(sql, Stream.concat(Schema.STEPS.stream(), Stream.of(nextStep)).toList());
          return true;
        });
  }
}
