package coptcluster.server.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import coptcluster.model.Action;
import coptcluster.model.Checked;
import coptcluster.model.Progress;
import coptcluster.protocol.Wire;
import coptcluster.server.command.Invocation;
import coptcluster.server.metering.TokenTime;
import coptcluster.server.network.Caller;
import coptcluster.server.network.Owner;
import coptcluster.server.network.SecretClaim;
import coptcluster.server.scheduling.Who;
import coptcluster.server.store.Database;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryTest {
  private static final Caller ANN = annWithSecret("hers");
  private static final long QUARTER = TokenTime.QUARTER_MILLIS;
  private static final UsageTable.Whose ALL = new UsageTable.Whose("", Optional.empty(), "");

  private final long start = TokenTime.quarterOf(System.currentTimeMillis()) - 8 * QUARTER;

  @TempDir Path folder;
  private Database database;
  private History history;
  private long number = 100_000_000_000_000_000L;

  @BeforeEach
  void open() {
    database = new Database(folder.resolve("store"));
    history =
        new History(
            database,
            new History.Retention(Duration.ofDays(9), Duration.ofDays(1), 25),
            task -> {});
  }

  @AfterEach
  void close() {
    database.close();
  }

  private static Caller annWithSecret(String fingerprint) {
    return new Caller(Wire.Role.ROLE_CLIENT, InetAddress.getLoopbackAddress(), "ann", "desk")
        .withSecret(new SecretClaim(fingerprint, true));
  }

  /** A solve of 2 s by Ann, whose objective is the second at which it ended. Returns its id. */
  private String solve(String session, String name, long second, String status, String log) {
    String job = session + "-" + number++;
    history.add(
        new EndedJob(
            new HistoryEntry(
                job,
                HistoryEntry.INTERACTIVE,
                new Who("127.0.0.1", "ann", "desk"),
                "hers",
                "n:1",
                "highs:1.2",
                Instant.ofEpochMilli(start + 1_000 * second),
                0,
                2,
                Double.NaN,
                status,
                "",
                1,
                Checked.NOTHING,
                new Work(name, Work.SOLVE, (double) second, 0)),
            log));
    return job;
  }

  private String solve(String session, String name, long second) {
    return solve(session, name, second, "OPTIMAL", "");
  }

  private List<HistoryRow> find(String... arguments) {
    Invocation asked = new Invocation(ANN, "gethistory", List.of(arguments));
    return history.find(HistoryCommands.Asked.of(asked).filter(), 99);
  }

  @Test
  void aLoopFoldsIntoItsLastSolveAndEachCanStillBeFound() {
    String first = solve("s-1", "plan", 10);
    String second = solve("s-1", "plan", 20);
    history.flush();
    String last = solve("s-1", "plan", 30);

    assertThat(find("fold=true"))
        .extracting("job", "solves", "totalSeconds", "seconds", "objective", "loop")
        .containsExactly(tuple(last, 3L, 6.0, 2.0, 30.0, first));
    assertThat(find("fold=true", "loop=" + first))
        .extracting("job", "solves", "totalSeconds")
        .containsExactly(tuple(last, 1L, 2.0), tuple(second, 1L, 2.0), tuple(first, 1L, 2.0));
    assertThat(find()).hasSize(3);
    assertThat(find("fold=true", "job=" + second)).extracting("job").containsExactly(second);
    assertThat(find("fold=true", "search=" + second)).extracting("job").containsExactly(second);
    assertThat(history.usage(ALL, 0, Long.MAX_VALUE)).extracting("jobs").containsExactly(3L);
  }

  @Test
  void anotherSessionOrModelOrALongPauseBeginsAnotherLoop() {
    solve("s-1", "master", 1);
    solve("s-1", "pricing", 2);
    solve("s-2", "master", 3);
    solve("s-1", "master", 63);
    solve("s-1", "pricing", 65);

    assertThat(find("fold=true"))
        .extracting("name", "objective", "solves")
        .containsExactly(
            tuple("pricing", 65.0, 1L),
            tuple("master", 63.0, 2L),
            tuple("master", 3.0, 1L),
            tuple("pricing", 2.0, 1L));
  }

  @Test
  void foldingHidesNoFailureAndNoLog() {
    solve("s-1", "plan", 1);
    solve("s-1", "plan", 2, HistoryEntry.FAILED, "");
    solve("s-1", "plan", 3, "OPTIMAL", "a log");
    solve("s-1", "plan", 4);

    assertThat(find("fold=true"))
        .extracting("status", "hasLog", "solves")
        .containsExactly(
            tuple("OPTIMAL", false, 2L), tuple("OPTIMAL", true, 1L), tuple("FAILED", false, 1L));
  }

  @Test
  void aSearchIgnoresCaseAndHowAccentsAreEncoded() {
    solve("s-1", "U\u0308bersicht", 1);
    solve("s-1", "Stra\u00dfe 100%", 2);

    assertThat(find("search=\u00fcbersicht")).extracting("objective").containsExactly(1.0);
    assertThat(find("search=STRASSE")).extracting("objective").containsExactly(2.0);
    assertThat(find("search=%")).extracting("objective").containsExactly(2.0);
    assertThat(find("search=ANN")).hasSize(2);
  }

  @Test
  void eachFilterTakesWhatItNames() {
    solve("s-1", "plan", 1);

    for (String filter :
        List.of("engine=HiGHS", "engine=highs:1.2", "kind=interactive", "node=n:1", "since=1d")) {
      assertThat(find(filter)).as(filter).hasSize(1);
    }
    for (String filter :
        List.of("engine=high", "kind=batch", "node=n:2", "user=bob", "status=failed", "until=1d")) {
      assertThat(find(filter)).as(filter).isEmpty();
    }
  }

  @Test
  void aLogIsItsOwnersThoughAnotherHasTheIdAndTheName() {
    String job = solve("s-1", "plan", 1, "OPTIMAL", "a log");

    assertThat(history.log(job, Optional.of(ANN))).contains("a log");
    assertThat(history.log(job, Optional.of(annWithSecret("another")))).isEmpty();
  }

  @Test
  void aListFollowsTheSecretAndNotTheName() {
    solve("s-1", "plan", 1);
    Caller renamed =
        new Caller(ANN.role(), ANN.address(), "annie", "desk").withSecret(ANN.secret());

    assertThat(listFor(ANN)).hasSize(1);
    assertThat(listFor(renamed)).hasSize(1);
    assertThat(listFor(annWithSecret("another"))).isEmpty();
  }

  private List<PlacedRow> listFor(Caller owner) {
    return history.find(
        new HistoryTable.Listing(HistoryFilter.ofUser(""), Optional.of(owner), Place.END, 9));
  }

  @Test
  void logsMakeWayWhenTheyAreOldOrTooMany() {
    String old = solve("s-0", "plan", -86_400, "OPTIMAL", "old");
    history.flush();
    assertThat(history.log(old, Optional.empty())).isEmpty();
    for (int second = 1; second <= 3; second++) {
      solve("s-" + second, "plan", second, "OPTIMAL", "ten bytes.");
    }

    assertThat(find()).extracting("hasLog").containsExactly(true, true, false, false);
  }

  @Test
  void usageCountsJobsExactlyWhereARangeCutsAQuarter() {
    for (long second : List.of(99L, 100L, 900L, 1_799L, 1_800L, 1_900L)) {
      solve("s-1", "plan", second, second == 900 ? HistoryEntry.FAILED : "OPTIMAL", "");
    }
    history.meter().add(new TokenTime(new Owner("ann", false, "hers"), start + QUARTER, 5_000));
    history.flush();

    assertThat(history.usage(ALL, start + 100_000, start + 1_900_000))
        .containsExactly(new Usage("ann", 4, 1, 0, 8, null, 5));
    assertThat(history.usage(ALL, start + 99_500, start + 100_500))
        .containsExactly(new Usage("ann", 1, 0, 0, 2, null, 0));
    assertThat(history.usage(new UsageTable.Whose("", Optional.empty(), "FAILED"), 0, start * 2))
        .containsExactly(new Usage("ann", 1, 1, 0, 2, null, 0));
  }

  @Test
  void withNothingToRecordThereIsNoStore() {
    assertThat(find()).isEmpty();
    history.close();

    assertThat(database.exists()).isFalse();
  }

  @Test
  void onlyASolveHasAnObjective() {
    Progress figures = new Progress(1, 10, 9);

    assertThat(Work.of("m", Action.SOLVE_LP, figures)).isEqualTo(new Work("m", "solve", 10, 0.1));
    assertThat(Work.of("m", Action.FEAS_RELAX, figures))
        .isEqualTo(new Work("m", "relax", Double.NaN, Double.NaN));
  }

  @Test
  void aLongLogKeepsItsHeadAndItsTail() {
    LogExcerpt log = new LogExcerpt();
    for (int line = 0; line < 100_000; line++) {
      log.add("%09d".formatted(line));
    }

    assertThat(log.text())
        .startsWith("000000000\n")
        .contains("000003199\n[... 87200 lines left out ...]\n000090400\n")
        .endsWith("000099999\n");
  }
}
