package coptcluster.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import coptcluster.kit.Program;
import coptcluster.kit.RunningSolve;
import coptcluster.kit.TestDaemon;
import coptcluster.model.Action;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.packed.MemoryPayload;
import coptcluster.model.packed.Payload;
import coptcluster.model.run.Task;
import coptcluster.protocol.Wire;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Models and calls that the tests of batch jobs share. */
public final class BatchFixtures {
  private BatchFixtures() {}

  /** A MIP whose optimum is {@code 3 * size + 2}, at x = size and y = 1. */
  public static String scenario(int size) {
    return "Maximize\n obj: 3 x + 2 y\nSubject To\n c: 2 x + y <= "
        + (2 * size + 1)
        + "\nBounds\n y <= 1\nGeneral\n x y\nEnd\n";
  }

  /** Its one conflict is the row "Bedarf_ü" with the upper bounds of x and y; it lacks 3 in all. */
  public static final String SHORT_OF_THREE =
      "Minimize\n obj: x + y + z\nSubject To\n Bedarf_ü: 2 x + 2 y >= 20\n spare: z <= 5\nBounds\n x <= 3\n y <= 4\nEnd\n";

  public static Submission scenarioJob(String sweep, int size) {
    Payload text = new MemoryPayload(ByteBuffer.wrap(scenario(size).getBytes(UTF_8)));
    return new Submission(
        sweep + size,
        Integer.toString(size),
        sweep,
        Task.of(Action.SOLVE, text, Parameters.NONE).withFile("lp", size + ".lp"));
  }

  public static Submission job(Problem problem) {
    return new Submission(UUID.randomUUID().toString(), "model", "", RunningSolve.task(problem));
  }

  public static BatchClient client(TestDaemon daemon, String... settings) {
    return new BatchClient(daemon.settings(settings), notice -> {});
  }

  public static List<String> submit(BatchClient client, List<Submission> submissions) {
    List<String> ids = new ArrayList<>();
    client.submit(submissions, (submission, answer) -> ids.add(answer.getJobId()));
    return ids;
  }

  public static String submit(BatchClient client, Submission submission) {
    return submit(client, List.of(submission)).get(0);
  }

  public static Wire.BatchJob status(BatchClient client, String id) {
    return client.ask(Wire.JobVerb.JOB_VERB_STATUS, id);
  }

  public static Wire.BatchJob end(BatchClient client, String id) {
    Program.eventually("the end of " + id, () -> BatchReport.isOver(status(client, id)));
    return status(client, id);
  }

  public static double objective(Wire.BatchJob job) {
    return job.getSummary().getFigures().getObjective();
  }

  /** Waits until this attempt is running and the job has a solution on disk. */
  public static Wire.BatchJob awaitSolving(BatchClient client, String id, int attempt) {
    Program.eventually(
        "attempt " + attempt + " of " + id,
        () -> {
          Wire.BatchJob job = status(client, id);
          return job.getAttempts() == attempt && job.hasProgress() && BatchReport.hasSolution(job);
        });
    return status(client, id);
  }

  public static String log(BatchClient client, String id) {
    List<String> lines = new ArrayList<>();
    client.log(id, false, lines::addAll);
    return String.join("\n", lines);
  }

  /** Runs {@code copt_cmd} under another user's name, and with that user's secret. */
  static Program.Ended cmdAs(TestDaemon daemon, String user, String... arguments) {
    ProcessBuilder builder = Program.launcher(daemon.folder(), "copt_cmd", arguments);
    builder.environment().put("COPT_JAVA_OPTS", "-Duser.name=" + user);
    builder.environment().put("XDG_CONFIG_HOME", daemon.folder().resolve(user).toString());
    return Program.run(builder);
  }
}
