package coptcluster.tool.cmd;

import coptcluster.batch.BatchClient;
import coptcluster.batch.BatchIds;
import coptcluster.link.Connector;
import coptcluster.link.SystemClock;
import coptcluster.model.Action;
import coptcluster.model.ErrorCode;
import coptcluster.model.Hints;
import coptcluster.model.Parameters;
import coptcluster.model.Refusal;
import coptcluster.model.format.ModelFile;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Section;
import coptcluster.model.run.StopSignal;
import coptcluster.protocol.Wire;
import coptcluster.run.Attachment;
import coptcluster.run.JobResult;
import coptcluster.settings.ClientSettings;
import coptcluster.settings.Notice;
import coptcluster.solving.ModelSource;
import coptcluster.tool.terminal.CutShort;
import coptcluster.tool.terminal.Interrupts;
import coptcluster.tool.terminal.PipedModel;
import coptcluster.tool.terminal.ResultPrinter;
import coptcluster.tool.terminal.SolutionTarget;
import coptcluster.tool.terminal.SolveDisplay;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code copt_cmd attach}. */
@Command(
    name = "attach",
    sortOptions = false,
    footer = CutShort.EXIT_CODES_HELP,
    description =
        "Follow a batch job, or a solve whose client was lost, to its result. Ctrl-C stops it.")
final class AttachCommand implements Callable<Integer> {
  @CommandLine.Parameters(
      paramLabel = "ID",
      description = "The job's id, from the solve's log or getjobs.")
  String jobId = "";

  @Option(names = "--sol", paramLabel = "FILE", description = "Write the solution to this file.")
  @Nullable Path solutionFile;

  @Option(
      names = "--par",
      paramLabel = "FILE",
      description = "Write a tuning run's best parameters to this file.")
  @Nullable Path parameterFile;

  @Option(
      names = "--model",
      paramLabel = "FILE",
      description = "The model that was solved, for its names and to check the solution.")
  @Nullable Path modelFile;

  @Option(names = "--json", description = "Print the result as JSON, and the log on stderr.")
  boolean json;

  @Option(
      names = {"-cluster", "--cluster"},
      paramLabel = "HOST[:PORT]",
      description = "Any node of the cluster.")
  String cluster = "";

  @Override
  public Integer call() {
    SolutionTarget target =
        solutionFile == null
            ? null
            : SolutionTarget.check(solutionFile, modelFile == null ? Path.of("") : modelFile);
    ModelFile model = modelFile == null ? null : PipedModel.read(modelFile);
    TuningOutput tuning = new TuningOutput(parameterFile, List.of(), json);
    StopSignal stop = new StopSignal();
    SolveDisplay display =
        new SolveDisplay(json ? System.err : System.out, SolveDisplay.terminal());
    String id = BatchIds.clean(jobId);
    JobResult result;
    try (display) {
      Interrupts.redirectTo(stop, display::notice);
      ClientSettings settings =
          ClientSettings.find(
              cluster.isEmpty() ? Map.of() : Map.of("Cluster", cluster), display::notice);
      if (BatchIds.matches(id)) {
        Wire.BatchJob job =
            new BatchClient(settings, display::notice).ask(Wire.JobVerb.JOB_VERB_STATUS, id);
        TuningOutput.requireFitting(job, target != null, parameterFile != null);
        if (TuningOutput.tunes(job)) {
          return tuning.follow(settings, id, display, stop);
        }
      } else if (parameterFile != null) {
        throw new Refusal(
            ErrorCode.INVALID,
            "--par needs a batch job that tunes, and " + id + " is no batch job");
      }
      result =
          BatchIds.matches(id)
              ? BatchAttachment.follow(settings, id, display, stop)
              : new Attachment(
                      settings,
                      Connector.dialler(settings.credentials().provingSecret()),
                      SystemClock.INSTANCE,
                      display::notice)
                  .follow(id, display, stop);
    }
    // The server never had the names: a client sends arrays alone.
    ModelSource source =
        model == null
            ? new ModelSource.PassedThrough(Bundle.EMPTY, "")
            : new ModelSource.Parsed(model.problem(), Hints.NONE, model.names());
    int values = result.arrays().get(Section.VALUES).limit();
    if (model != null
        && result.summary().hasSolution()
        && values != model.problem().columns().count()) {
      throw new Refusal(
          ErrorCode.INVALID,
          "%s has %d columns and job %s had %d, so it is another model"
              .formatted(modelFile, model.problem().columns().count(), jobId, values));
    }
    result =
        source.checked(result, source.task(Action.SOLVE, Parameters.NONE, List.of()), List.of());
    result.summary().warnings().forEach(warning -> display.notice(Notice.warning(warning)));
    try {
      if (target != null) {
        if (model == null && !result.arrays().has(Section.COLUMN_NAMES)) {
          display.notice(Notice.warning("columns are numbered; give --model FILE for their names"));
        }
        target.deleteOlder();
        target.write(source.names(result), result, display::notice);
      }
    } finally {
      ResultPrinter.print(result, json);
    }
    Optional<CutShort> cut =
        BatchIds.matches(id) && !stop.isRaised()
            ? CutShort.ofBatchJob(result)
            : CutShort.of(result);
    return cut.map(CutShort::report).orElse(0);
  }
}
