package coptcluster.tool.cmd;

import static java.nio.charset.StandardCharsets.UTF_8;

import coptcluster.batch.BatchAction;
import coptcluster.batch.BatchClient;
import coptcluster.batch.Submission;
import coptcluster.model.ErrorCode;
import coptcluster.model.Parameters;
import coptcluster.model.Refusal;
import coptcluster.model.format.text.FileNames;
import coptcluster.model.packed.Payload;
import coptcluster.model.run.Task;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import coptcluster.settings.ClientSettings;
import coptcluster.settings.Notice;
import coptcluster.tool.terminal.ClusterOption;
import coptcluster.tool.terminal.CutShort;
import coptcluster.tool.terminal.PipedModel;
import coptcluster.tool.terminal.ResultPrinter;
import coptcluster.tool.terminal.SessionOptions;
import coptcluster.tool.terminal.SolutionTarget;
import java.io.IOException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code copt_cmd submit}. Every file is read first, so that a bad one submits nothing. */
@Command(
    name = "submit",
    sortOptions = false,
    footer = CutShort.EXIT_CODES_HELP,
    description = "Leave models with the cluster as batch jobs, and print one job id a line.")
final class SubmitCommand implements Callable<Integer> {
  private static final long MAX_HELD_BYTES =
      Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 8);

  @CommandLine.Parameters(paramLabel = "FILE", arity = "1..*", description = PipedModel.HELP)
  List<Path> files = new ArrayList<>();

  @Mixin ParameterOptions given = new ParameterOptions();

  @Mixin RaceOptions race = new RaceOptions();

  @Option(
      names = "--action",
      paramLabel = "solve|iis|relax|tune",
      description =
          "With iis or relax, find out why the model is infeasible; 'explain' prints that. With tune, tune each file by itself.")
  String actionName = BatchAction.SOLVE.label();

  @Option(
      names = "--grid",
      paramLabel = "Name=V1,V2...",
      description = "One job for each value, and for each combination with other grids.")
  List<String> axes = new ArrayList<>();

  @Option(
      names = "--sweep",
      paramLabel = "NAME",
      description = "Put the jobs in this group. A job that it has already is not made again.")
  @Nullable String sweep;

  @Option(
      names = "--key",
      paramLabel = "TEXT",
      description = "Repeating the command with the same key makes no second job.")
  String key = "";

  @Option(
      names = "--wait",
      description = "Wait for the jobs, and print their results in place of their ids.")
  boolean wait;

  @Option(
      names = "--sol",
      paramLabel = "FILE",
      description = "Wait for the one job, and write its solution to this file.")
  @Nullable Path solutionFile;

  @Mixin BatchOutput output = new BatchOutput();
  @Mixin SessionOptions sessionOptions = new SessionOptions();

  private int repeated;

  @Override
  public Integer call() {
    BatchAction action = BatchAction.parse(actionName);
    if (action == BatchAction.TUNE && (solutionFile != null || given.file != null)) {
      throw new Refusal(
          ErrorCode.INVALID,
          "--action tune takes neither --sol nor --par; 'copt_cmd fetch ID' writes its parameters");
    }
    List<Parameters> grid = ParameterGrid.expand(race.addTo(given.parameters()), axes);
    if (solutionFile != null && action.explains()) {
      throw new Refusal(
          ErrorCode.INVALID,
          "--action "
              + action.label()
              + " gives no solution for --sol; 'copt_cmd explain ID' prints its result");
    } else if ((long) grid.size() * files.size() > ParameterGrid.MAX_JOBS) {
      throw ParameterGrid.tooMany();
    } else if (solutionFile != null && grid.size() * files.size() > 1) {
      throw new Refusal(
          ErrorCode.INVALID,
          "--sol takes the solution of one job; for several, use 'copt_cmd fetch'");
    }
    output.check();
    SolutionTarget target =
        solutionFile == null ? null : SolutionTarget.check(solutionFile, files.get(0));
    boolean waits = wait || target != null || output.csvFile != null;
    ClientSettings settings = sessionOptions.settings(ClusterOption.WARNINGS);
    warnOfAllocation(settings);
    boolean named = sweep != null || !key.isEmpty();
    String runKey = named ? key : UUID.randomUUID().toString();
    List<Submission> submissions =
        submissions(action, grid, runKey, settings.requirements().engine());
    if (target != null) {
      target.deleteOlder();
    }

    BatchClient client = new BatchClient(settings, ClusterOption.WARNINGS);
    Set<String> ids = new LinkedHashSet<>();
    try {
      client.submit(
          submissions,
          (submission, answer) -> {
            ids.add(answer.getJobId());
            repeated += answer.getRepeatedKey() ? 1 : 0;
            announce(submission, answer, waits);
          });
    } catch (Refusal refusal) {
      if (ids.isEmpty()) {
        throw refusal;
      }
      throw new Refusal(
          refusal.code(),
          "%s\n%d of %d jobs are submitted, and go on; to add the others, repeat the command%s"
              .formatted(
                  refusal.getMessage(),
                  ids.size(),
                  submissions.size(),
                  named ? "" : " with --key " + runKey),
          refusal);
    }
    if (repeated > 0) {
      System.err.println(
          Notice.info(
              repeated
                  + " of "
                  + submissions.size()
                  + " jobs had been submitted before, and are not run again"));
    }
    if (target != null) {
      String id = ids.iterator().next();
      client.ask(Wire.JobVerb.JOB_VERB_WAIT, id);
      FetchCommand.save(client.fetch(id), target);
    }
    return waits ? output.await(client, List.copyOf(ids)) : 0;
  }

  static void warnOfAllocation(ClientSettings settings) {
    if (!settings.requirements().allocationSecret().isEmpty()) {
      // Waiting for them there would never end if the allocation held every token.
      System.err.println(
          Notice.warning("batch jobs wait for tokens outside this allocation; 'solve' uses it"));
    }
  }

  private void announce(Submission submission, Wire.Submitted answer, boolean waits) {
    if (waits) {
      System.err.println(Notice.info("job " + answer.getJobId() + " is " + submission.name()));
    } else if (output.json) {
      Map<String, @Nullable Object> fields = new LinkedHashMap<>();
      fields.put("job", answer.getJobId());
      fields.put("name", submission.name());
      fields.put("repeated", answer.getRepeatedKey());
      ResultPrinter.printJson(fields, System.out);
    } else {
      System.out.println(answer.getJobId());
    }
  }

  private List<Submission> submissions(
      BatchAction action, List<Parameters> grid, String runKey, String engine) {
    String group = sweep == null ? "" : JobSelection.sweepName(sweep);
    Map<String, Integer> copies = new HashMap<>();
    List<Submission> submissions = new ArrayList<>();
    MessageDigest sha256 = sha256();
    Iterator<Task> tasks =
        CheckedModels.tasks(files, text -> System.err.println(Notice.warning(text)), MAX_HELD_BYTES)
            .iterator();
    for (Path file : files) {
      Task task = tasks.next().withAction(action.action());
      // A solve's key leaves its action out, and so still finds the jobs of release 0.1.0.
      String content =
          file.getFileName()
              + "\0"
              + digest(task, sha256)
              + (action == BatchAction.SOLVE ? "" : action.label());
      // Like files in two folders are two scenarios, and each has its row in the summary.
      int copy = copies.merge(content, 1, Integer::sum);
      for (Parameters point : grid) {
        Parameters parameters = point.without("LogToConsole");
        String identity =
            String.join(
                "\0",
                group,
                runKey,
                content,
                Integer.toString(copy),
                (engine + parameters).toLowerCase(Locale.ROOT));
        submissions.add(
            new Submission(
                HexFormat.of().formatHex(sha256.digest(identity.getBytes(UTF_8))),
                task.fileName(),
                group,
                task.withParameters(parameters)));
      }
    }
    return submissions;
  }

  private static String digest(Task task, MessageDigest digest) {
    Payload model = task.model();
    try {
      for (long offset = 0; offset < model.size(); offset += Protocol.CHUNK_BYTES) {
        digest.update(
            model.copy(offset, (int) Math.min(Protocol.CHUNK_BYTES, model.size() - offset)));
      }
    } catch (IOException e) {
      throw FileNames.failure(task.fileName(), "read", e);
    }
    return HexFormat.of().formatHex(digest.digest());
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java has SHA-256", e);
    }
  }
}
