package coptcluster.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.kit.TestDaemon;
import coptcluster.model.Checked;
import coptcluster.server.history.History;
import coptcluster.server.history.HistoryEntry;
import coptcluster.server.scheduling.Who;
import coptcluster.server.store.Database;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;

/** One user's history among a million entries, beside the same among ten thousand. */
final class HistoryBenchmark implements Benchmark {
  private static final int USERS = 100;
  private static final int STEP = 10_000;

  @Override
  public String name() {
    return "history";
  }

  @Override
  public void run(Path folder) throws Exception {
    try (TestDaemon small = daemon(folder.resolve("small"), 10_000);
        TestDaemon large = daemon(folder.resolve("large"), 1_000_000)) {
      double[] millis = Benchmark.medians(10, 30, () -> ask(large), () -> ask(small));
      Benchmark.report(
          "gethistory for one user with 1,000,000 rows",
          millis[0],
          "with 10,000",
          millis[1],
          "at most 2");
    }
  }

  private static void ask(TestDaemon daemon) {
    assertThat(daemon.command("gethistory", "user=early").get("history")).hasSize(50);
  }

  /**
   * The user's jobs are all among the oldest, so that a scan from the newest would find none soon.
   */
  private static TestDaemon daemon(Path folder, int rows) {
    Instant first = Instant.now().minusSeconds(rows);
    try (Database database = new Database(folder.resolve("data/store"))) {
      History history =
          new History(
              database,
              new History.Retention(Duration.ofDays(400), Duration.ZERO, 0),
              Runnable::run);
      for (int from = 0; from < rows; from += STEP) {
        List<HistoryEntry> entries =
            IntStream.range(from, from + STEP)
                .mapToObj(row -> entry(row, first.plusSeconds(row)))
                .toList();
        Database.await(database.write(sql -> history.insert(sql, entries)));
      }
    }
    return TestDaemon.start(folder, "NumToken = 0");
  }

  private static HistoryEntry entry(int row, Instant ended) {
    String user = row < STEP && row % USERS == 0 ? "early" : "user" + row % USERS;
    return new HistoryEntry(
        "job-" + row,
        HistoryEntry.BATCH,
        new Who("127.0.0.1", user, "desk"),
        user,
        "node:7878",
        "highs:1",
        ended,
        1,
        2,
        30,
        "OPTIMAL",
        "",
        1,
        Checked.CERTIFICATE,
        new coptcluster.server.history.Work("plan-" + row % 1_000 + ".mps", "solve", row, 0));
  }
}
