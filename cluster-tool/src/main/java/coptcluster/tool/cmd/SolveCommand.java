package coptcluster.tool.cmd;

import coptcluster.model.Action;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import coptcluster.run.JobResult;
import coptcluster.run.RemoteModel;
import coptcluster.session.ClusterSession;
import coptcluster.settings.Notice;
import coptcluster.solving.ModelParameters;
import coptcluster.solving.ModelSource;
import coptcluster.tool.terminal.CutShort;
import coptcluster.tool.terminal.Interrupts;
import coptcluster.tool.terminal.ModelInput;
import coptcluster.tool.terminal.PipedModel;
import coptcluster.tool.terminal.ResultPrinter;
import coptcluster.tool.terminal.SessionOptions;
import coptcluster.tool.terminal.SolutionTarget;
import coptcluster.tool.terminal.SolveDisplay;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code copt_cmd solve}. All that can be refused without a server is, before a token is taken. */
@Command(
    name = "solve",
    sortOptions = false,
    footer = CutShort.EXIT_CODES_HELP,
    description = "Solve a model on the cluster. Ctrl-C stops it and keeps the best solution.")
final class SolveCommand implements Callable<Integer> {
  @Parameters(paramLabel = "FILE", description = PipedModel.HELP)
  Path file = Path.of("");

  @Mixin ParameterOptions given = new ParameterOptions();

  @Mixin RaceOptions race = new RaceOptions();

  @Option(names = "--sol", paramLabel = "FILE", description = "Write the solution to this file.")
  @Nullable Path solutionFile;

  @Option(names = "--json", description = "Print the result as JSON, and the log on stderr.")
  boolean json;

  @Mixin SessionOptions sessionOptions = new SessionOptions();

  @Override
  public Integer call() {
    var parameters = race.addTo(given.parameters());
    SolutionTarget target = solutionFile == null ? null : SolutionTarget.check(solutionFile, file);
    ModelInput input = ModelInput.read(file);
    ModelSource model = input.source();
    List<String> readerWarnings = input.warnings();
    SolveDisplay display =
        new SolveDisplay(json ? System.err : System.out, SolveDisplay.terminal());
    readerWarnings.forEach(warning -> display.notice(Notice.warning(warning)));
    StopSignal stop = new StopSignal();
    Interrupts.redirectTo(stop, display::notice);
    Task task;
    JobResult received;
    try (ClusterSession session = sessionOptions.open(display::notice, stop);
        display) {
      ModelParameters checked = new ModelParameters(session);
      checked.setAll(parameters);
      display.showLog(checked.logToConsole());
      task = input.named(model.task(Action.SOLVE, checked.forEngine(), List.of()));
      if (target != null) {
        target.deleteOlder();
      }
      received = new RemoteModel(session).run(task, model.mentions(), false, display, stop);
    }
    JobResult result = model.checked(received, task, readerWarnings);
    List<String> news = new ArrayList<>(result.summary().warnings());
    news.removeAll(readerWarnings);
    news.forEach(warning -> display.notice(Notice.warning(warning)));
    try {
      if (target != null) {
        target.write(model.names(result), result, display::notice);
      }
    } finally {
      // The result comes last, so that whoever acts on it finds the file complete.
      ResultPrinter.print(result, json);
    }
    return CutShort.of(result).map(CutShort::report).orElse(0);
  }
}
