package coptcluster.engine.copt;

import static coptcluster.testing.CoptLibraries.withoutRows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import coptcluster.engine.local.LocalEngine;
import coptcluster.model.Action;
import coptcluster.model.Cones;
import coptcluster.model.ErrorCode;
import coptcluster.model.Problem;
import coptcluster.model.Refusal;
import coptcluster.model.SolveStatus;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import coptcluster.testing.CoptLibraries;
import coptcluster.testing.DenseProblem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What only the stand-in does on demand. */
class CoptStandInTest {
  private static final CoptLicense NONE = new CoptLicense.Unconfigured();

  @TempDir static Path compiled;
  private static Path library;
  @TempDir Path folder;

  @BeforeAll
  static void compile() throws IOException {
    library = CoptLibraries.standIn(compiled, "6.0.7");
  }

  private CoptSolver open(Path file, CoptLicense license) throws IOException {
    return new CoptSolver(CoptFolder.create(folder.resolve("copies"), file, license));
  }

  @Test
  void eachVersionRunsItsOwnCodeWhenItsExportsCallOneAnother() throws IOException {
    CoptSolver older = open(library, NONE);
    CoptSolver newer = open(CoptLibraries.standIn(folder, "9.0.1"), NONE);

    assertThat(newer.version()).hasToString("copt:9.0.1");
    assertThat(new RecordedRun(older, withoutRows()).log.get(0)).contains("v6.0.7");
    assertThat(new RecordedRun(newer, withoutRows()).log.get(0)).contains("v9.0.1");
  }

  @Test
  void survivesItsFileBeingOverwrittenInPlace() throws IOException {
    Path file = Files.copy(library, folder.resolve("installed"));
    CoptSolver solver = open(file, NONE);
    Files.write(file, new byte[1]);

    assertThat(new RecordedRun(solver, withoutRows()).objective()).isEqualTo(7);
  }

  @Test
  void refusesByNameWhatAnOlderLibraryLacks() throws IOException {
    CoptSolver solver = open(library, NONE);
    Problem exponential =
        DenseProblem.minimize()
            .column('C', 1, 0, 1)
            .column('C', 1, 0, 1)
            .column('C', 1, 0, 1)
            .with(
                new Cones(
                    DenseProblem.bytes(Cones.PRIMAL_EXPONENTIAL),
                    DenseProblem.ints(0, 3),
                    DenseProblem.ints(0, 1, 2)))
            .build();

    assertThatThrownBy(() -> new RecordedRun(solver, exponential))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("copt:6.0.7 has no exponential cones");
    assertThatThrownBy(
            () -> new RecordedRun(solver, RecordedRun.task(Action.TUNE, withoutRows(), Map.of())))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("has no tuner");
  }

  @Test
  void repeatsAnInterruptThatTheLibraryForgot() throws IOException {
    CoptSolver solver = open(library, NONE);
    StopSignal stop = new StopSignal();
    Monitor interruptsEarly =
        new Monitor() {
          @Override
          public void log(List<String> lines) {
            stop.raise(StopReason.by("the test"));
          }
        };
    Task task =
        RecordedRun.task(
            Action.SOLVE,
            withoutRows(),
            Map.of(CoptLibraries.MISCHIEF, (double) CoptLibraries.AWAIT_INTERRUPT));

    assertThat(new LocalEngine(solver).run(task, interruptsEarly, stop).summary().status())
        .isEqualTo(SolveStatus.INTERRUPTED);
  }

  @Test
  void aFirstJobCannotSpoilTheLibraryForLaterOnes() throws IOException {
    CoptSolver solver = open(library, NONE);
    Map<String, Double> spoiling =
        Map.of(CoptLibraries.MISCHIEF, (double) CoptLibraries.SPOIL_IF_FIRST);
    RecordedRun first =
        new RecordedRun(solver, RecordedRun.task(Action.SOLVE, withoutRows(), spoiling));

    assertThat(first.objective()).isEqualTo(7);
    assertThat(new RecordedRun(solver, withoutRows()).objective()).isEqualTo(7);
  }

  @Test
  void handsOverLicenceFilesOfAnyName() throws IOException {
    CoptSolver solver = open(library, licenseFiles("good until 2030"));

    assertThat(solver.isSizeLimited()).isFalse();
    assertThat(new RecordedRun(solver, withoutRows()).log).contains("License: good until 2030");
  }

  @Test
  void reportsARefusedLicenceInTheLibrarysWords() {
    assertThatThrownBy(() -> open(library, licenseFiles("last year")))
        .isInstanceOfSatisfying(
            Refusal.class, refusal -> assertThat(refusal.code()).isEqualTo(ErrorCode.LICENSE))
        .hasMessage("libcopt refused the licence: Expired: last year");
    assertThatThrownBy(
            () -> open(library, new CoptLicense.Leased(Map.of("Floating", "refuse"))).takeLicense())
        .hasMessageContaining("The licence server said no");
  }

  @Test
  void handsOverALeaseAndNeverPrintsItsKey() throws IOException {
    CoptLicense lease = new CoptLicense.Leased(Map.of("WebAccessKey", "a=b#密"));

    assertThat(new RecordedRun(open(library, lease), withoutRows()).log)
        .contains("License: WebAccessKey=a=b#密");
    assertThat(lease.toString()).doesNotContain("a=b");
  }

  @Test
  void namesTheFaultOfAFileThatIsNoLibrary() throws IOException {
    Path page = Files.writeString(folder.resolve("page"), "<html>".repeat(100));

    assertThatThrownBy(() -> open(page, NONE))
        .isInstanceOf(Refusal.class)
        .hasMessageStartingWith(CoptLibraries.FILE_NAME + " cannot be loaded: ")
        .hasMessageNotContaining("\n");
  }

  private CoptLicense licenseFiles(String text) throws IOException {
    return new CoptLicense.KeyFiles(
        Files.writeString(folder.resolve("site.lic"), text),
        Files.writeString(folder.resolve("site.pub"), "key"));
  }
}
