package coptcluster.tool.cmd;

import coptcluster.batch.BatchAction;
import coptcluster.batch.BatchReport;
import coptcluster.batch.TunedParameters;
import coptcluster.batch.TuningText;
import coptcluster.model.ErrorCode;
import coptcluster.model.Parameters;
import coptcluster.model.Refusal;
import coptcluster.model.format.ParameterFiles;
import coptcluster.model.format.kind.FileFormat;
import coptcluster.model.format.text.FileNames;
import coptcluster.model.format.text.TextTarget;
import coptcluster.model.packed.Bundle;
import coptcluster.model.run.StopSignal;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.settings.ClientSettings;
import coptcluster.settings.Notice;
import coptcluster.tool.terminal.CutShort;
import coptcluster.tool.terminal.ResultPrinter;
import coptcluster.tool.terminal.SolveDisplay;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a user gets of a tuning job: its log and table, its parameter file, and perhaps JSON. */
final class TuningOutput {
  private final @Nullable Path file;
  private final boolean json;
  private String lastHeading = "";

  /** Refuses now a file that would otherwise fail after hours of tuning, or destroy a model. */
  TuningOutput(@Nullable Path file, List<Path> models, boolean json) {
    this.file = file;
    this.json = json;
    if (file == null) {
      return;
    } else if (FileFormat.of(file).namesModel()) {
      throw new Refusal(
          ErrorCode.INVALID, "--par " + file + " has the name of a model; end it in .par");
    }
    try {
      for (Path model : models) {
        if (Files.exists(file) && Files.exists(model) && Files.isSameFile(file, model)) {
          throw new Refusal(ErrorCode.INVALID, "--par " + file + " is a model's own file");
        }
      }
    } catch (IOException e) {
      throw FileNames.failure(file.toString(), "write", e);
    }
    TextTarget.requireWritable(file);
  }

  static boolean tunes(Wire.BatchJob job) {
    return BatchReport.action(job) == BatchAction.TUNE;
  }

  /** Refuses the option that only the other kind of job has a use for. */
  static void requireFitting(Wire.BatchJob job, boolean wantsSolution, boolean wantsParameters) {
    if (tunes(job) ? wantsSolution : wantsParameters) {
      throw new Refusal(
          ErrorCode.INVALID,
          "job "
              + job.getJobId()
              + (tunes(job)
                  ? " is a tuning run, and has no solution for --sol; --par writes its parameters"
                  : " is no tuning run, and has no parameters for --par"));
    }
  }

  /** Where the job stands, for its line in a list. */
  static String brief(Wire.BatchJob job) {
    return job.getState() == Wire.BatchState.BATCH_STATE_RUNNING
        ? "Tuning: " + TuningText.progress(job.getTuning())
        : "Best: " + TuningText.best(job.getTuning());
  }

  /** Follows the job to its end, and returns the exit code. Raising {@code stop} cancels it. */
  int follow(ClientSettings settings, String jobId, SolveDisplay display, StopSignal stop) {
    Wire.BatchJob job =
        BatchAttachment.follow(settings, jobId, display::notice, lines -> log(lines, display), stop)
            .job();
    // The log has no table if the job was cancelled while it waited, or was told to be silent.
    List<String> table = TuningText.table(job.getTuning());
    if (job.getTuning().getRowsCount() > 0 && !table.get(0).equals(lastHeading)) {
      display.log(table);
    }
    job.getSummary().getWarningsList().forEach(text -> display.notice(Notice.warning(text)));
    try {
      write(job, display::notice);
    } finally {
      // The result comes last, so that whoever acts on it finds the file complete.
      if (json) {
        ResultPrinter.printJson(BatchReport.fields(job), System.out);
      }
    }
    if (job.hasFailure()) {
      throw Messages.fromWire(job.getFailure());
    }
    Optional<CutShort> cut =
        stop.isRaised()
            ? CutShort.of(BatchReport.result(job, Bundle.EMPTY))
            : CutShort.ofBatchJob(job);
    return cut.map(each -> each.report("the tuning run")).orElse(0);
  }

  /** Writes the best parameters so far, if there is a file for them. */
  void write(Wire.BatchJob job, Consumer<Notice> notices) {
    if (file == null) {
      return;
    }
    Parameters best = TunedParameters.of(job);
    try {
      ParameterFiles.write(file, best);
    } catch (Refusal refusal) {
      throw new Refusal(
          refusal.code(),
          "%s\n'copt_cmd fetch %s --par FILE' writes the parameters to another file"
              .formatted(refusal.getMessage(), job.getJobId()),
          refusal);
    }
    notices.accept(Notice.info("wrote " + file + ": " + TuningText.setting(best)));
  }

  private void log(List<String> lines, SolveDisplay display) {
    lines.stream()
        .filter(line -> line.startsWith(TuningText.HEADING))
        .forEach(line -> lastHeading = line);
    display.log(lines);
  }
}
