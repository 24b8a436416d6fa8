package coptcluster.tool.cmd;

import coptcluster.batch.BatchClient;
import coptcluster.batch.Submission;
import coptcluster.model.ErrorCode;
import coptcluster.model.Parameters;
import coptcluster.model.Refusal;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import coptcluster.settings.ClientSettings;
import coptcluster.settings.Notice;
import coptcluster.tool.terminal.ClusterOption;
import coptcluster.tool.terminal.CutShort;
import coptcluster.tool.terminal.Interrupts;
import coptcluster.tool.terminal.PipedModel;
import coptcluster.tool.terminal.SessionOptions;
import coptcluster.tool.terminal.SolveDisplay;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code copt_cmd tune}. It submits a batch job and follows it. */
@Command(
    name = "tune",
    sortOptions = false,
    footer = CutShort.EXIT_CODES_HELP,
    description = {
      "Search for the parameters that solve these models fastest, on all free tokens.",
      "Ctrl-C stops it and keeps the best so far."
    })
final class TuneCommand implements Callable<Integer> {
  @CommandLine.Parameters(paramLabel = "FILE", arity = "1..*", description = PipedModel.HELP)
  List<Path> files = new ArrayList<>();

  @Option(
      names = "--time",
      paramLabel = "SECONDS",
      description = "The time for the whole run. Without it the tuner chooses, up to an hour.")
  @Nullable String seconds;

  @Option(
      names = "--par",
      paramLabel = "FILE",
      required = true,
      description = "Write the best parameters to this file, for 'solve --par'.")
  Path parameterFile = Path.of("");

  @Option(names = "--tokens", paramLabel = "N", description = "Run at most N trials at once.")
  @Nullable Integer tokens;

  @Option(
      names = "--set",
      paramLabel = "Name=Value",
      description = "Fix a solver parameter. TimeLimit is that of each trial.")
  List<String> assignments = new ArrayList<>();

  @Option(names = "--json", description = "Print the result as JSON, and the log on stderr.")
  boolean json;

  @Mixin SessionOptions sessionOptions = new SessionOptions();

  @Override
  public Integer call() {
    Parameters parameters = parameters();
    TuningOutput output = new TuningOutput(parameterFile, files, json);
    ClientSettings settings = sessionOptions.settings(ClusterOption.WARNINGS);
    SubmitCommand.warnOfAllocation(settings);
    Submission.requireFewEnough(files.size());
    List<Task> tasks =
        CheckedModels.tasks(files, text -> ClusterOption.WARNINGS.accept(Notice.warning(text)), 0);
    Submission submission = Submission.tuning(UUID.randomUUID().toString(), tasks, parameters);
    StopSignal stop = new StopSignal();
    SolveDisplay display = new SolveDisplay(json ? System.err : System.out, null);
    try (display) {
      // From here a Ctrl-C must wait for the job's id, or it would leave a job that nobody knows.
      Interrupts.redirectTo(stop, display::notice);
      List<String> ids = new ArrayList<>();
      new BatchClient(settings, display::notice)
          .submit(List.of(submission), (unused, answer) -> ids.add(answer.getJobId()));
      String id = ids.get(0);
      display.notice(
          Notice.info(
              "job %s tunes %s; to come back to it: copt_cmd attach %s --par %s"
                  .formatted(id, submission.name(), id, parameterFile)));
      return output.follow(settings, id, display, stop);
    }
  }

  /** The options win over {@code --set}. */
  Parameters parameters() {
    Parameters all = ParameterAssignments.parse(assignments).without("LogToConsole");
    if (seconds != null) {
      all = all.with(Parameters.TUNE_TIME_LIMIT.name(), positiveSeconds(seconds));
    }
    if (tokens != null) {
      int most = (int) Parameters.TUNE_TOKENS.maximum();
      if (tokens < 1 || tokens > most) {
        throw new Refusal(
            ErrorCode.INVALID, "--tokens " + tokens + ": give a number from 1 to " + most);
      }
      all = all.with(Parameters.TUNE_TOKENS.name(), tokens);
    }
    return all;
  }

  private static double positiveSeconds(String typed) {
    double seconds;
    try {
      // Double.parseDouble would read "1d" as one second.
      seconds = new BigDecimal(typed.strip()).doubleValue();
    } catch (NumberFormatException e) {
      seconds = 0;
    }
    if (seconds <= 0) {
      throw new Refusal(
          ErrorCode.INVALID, "--time " + typed + ": give a number of seconds above 0, such as 600");
    }
    return seconds;
  }
}
