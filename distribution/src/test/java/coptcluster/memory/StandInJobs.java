package coptcluster.memory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.kit.Program;
import coptcluster.kit.RunningSolve;
import coptcluster.model.Action;
import coptcluster.model.Parameters;
import coptcluster.model.packed.MemoryPayload;
import coptcluster.model.run.Task;
import coptcluster.run.RemoteModel;
import coptcluster.session.ClusterSession;
import coptcluster.testing.CoptLibraries;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Solves on the stand-in for libcopt, which grows or tells its threads on demand. */
final class StandInJobs {
  private StandInJobs() {}

  static void install(Path daemonFolder, String version, String... macros) throws IOException {
    CoptLibraries.standIn(daemonFolder.resolve("data/copt").resolve(version), version, macros);
  }

  static RunningSolve start(ClusterSession session, int mischief, Parameters parameters) {
    return RunningSolve.start(
        new RemoteModel(session),
        RunningSolve.task(CoptLibraries.withoutRows())
            .withParameters(parameters.with(CoptLibraries.MISCHIEF, mischief)));
  }

  static RunningSolve grow(ClusterSession session) {
    return start(session, CoptLibraries.GROW, Parameters.NONE);
  }

  static RunningSolve growFromFile(ClusterSession session) {
    Task task =
        Task.of(
            Action.SOLVE,
            new MemoryPayload(UTF_8.encode(CoptLibraries.CONE_FILE)),
            Parameters.NONE.with(CoptLibraries.MISCHIEF, CoptLibraries.GROW));
    return RunningSolve.start(new RemoteModel(session), task.withFile("cbf", "cone.cbf"));
  }

  /** An LP file whose reading alone takes hundreds of MB. */
  static RunningSolve solveHugeText(ClusterSession session) {
    String text =
        IntStream.range(0, 2_000_000)
            .mapToObj(column -> " + x" + column + "\n")
            .collect(Collectors.joining("", "Minimize\n", "Subject To\nEnd\n"));
    Task task = Task.of(Action.SOLVE, new MemoryPayload(UTF_8.encode(text)), Parameters.NONE);
    return RunningSolve.start(new RemoteModel(session), task.withFile("lp", "huge.lp"));
  }

  static void awaitSize(RunningSolve solve, int megabytes) {
    String line = "holds " + megabytes + " MB";
    Program.eventually(line, () -> solve.logLines().contains(line) || solve.hasEnded());
    assertThat(solve.logLines()).contains(line);
  }

  static void assertStillSolves(ClusterSession session) {
    assertThat(start(session, 0, Parameters.NONE).result().summary().figures().objective())
        .isEqualTo(7);
  }
}
