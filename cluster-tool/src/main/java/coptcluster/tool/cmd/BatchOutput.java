package coptcluster.tool.cmd;

import static java.util.Objects.requireNonNull;

import coptcluster.batch.BatchClient;
import coptcluster.batch.BatchReport;
import coptcluster.model.ErrorCode;
import coptcluster.model.Progress;
import coptcluster.model.Refusal;
import coptcluster.model.Summary;
import coptcluster.model.format.kind.FileFormat;
import coptcluster.model.format.text.TextTarget;
import coptcluster.model.packed.Bundle;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.settings.Notice;
import coptcluster.settings.Text;
import coptcluster.tool.Programs;
import coptcluster.tool.terminal.CutShort;
import coptcluster.tool.terminal.ResultPrinter;
import coptcluster.tool.terminal.SolveDisplay;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How batch jobs are shown: a line each, and perhaps a CSV file of all. */
public final class BatchOutput {
  @Option(names = "--json", description = "Print each job as JSON, one a line.")
  boolean json;

  @Option(names = "--csv", paramLabel = "FILE", description = "Also write a summary to this file.")
  @Nullable Path csvFile;

  /** Refuses now what would otherwise fail after hours of waiting. */
  void check() {
    if (csvFile != null) {
      if (!FileFormat.extension(csvFile.toString()).equals("csv")) {
        throw new Refusal(
            ErrorCode.INVALID,
            "--csv " + csvFile + " must end in .csv, so that no model is overwritten");
      }
      TextTarget.requireWritable(csvFile);
    }
  }

  void print(Wire.BatchJob job) {
    if (json) {
      ResultPrinter.printJson(BatchReport.fields(job), System.out);
    } else {
      System.out.println(Text.printable(line(job)));
      job.getSummary()
          .getWarningsList()
          .forEach(warning -> System.err.println(Notice.warning(job.getJobId() + ": " + warning)));
    }
  }

  static String line(Wire.BatchJob job) {
    Summary summary = BatchReport.result(job, Bundle.EMPTY).summary();
    Progress figures = summary.figures();
    StringJoiner line =
        new StringJoiner("  ").add(job.getJobId()).add(BatchReport.status(job)).add(job.getName());
    Messages.fromWire(job.getParameters())
        .asMap()
        .forEach((name, value) -> line.add(name + "=" + SweepCsv.number(value)));
    if (BatchReport.action(job).explains()) {
      line.add(ExplanationText.brief(job));
    } else if (job.hasTuning()) {
      line.add(TuningOutput.brief(job));
    }
    if (Double.isFinite(figures.objective())) {
      line.add("Objective: " + ResultPrinter.rounded(figures.objective(), 12));
    }
    if (Double.isFinite(figures.gap()) && figures.gap() > 0) {
      line.add("Gap: " + ResultPrinter.percent(figures.gap()));
    }
    if (Double.isFinite(figures.seconds()) && job.getAttempts() > 0) {
      line.add("Time: " + BigDecimal.valueOf(Math.round(100 * figures.seconds()), 2) + "s");
    }
    if (job.getAttempts() > 1) {
      line.add("Attempts: " + job.getAttempts());
    }
    summary.checked().label().ifPresent(label -> line.add("Checked: " + label));
    if (BatchReport.isOver(job)) {
      BatchReport.engine(job).ifPresent(engine -> line.add("Engine: " + engine));
      ResultPrinter.winner(summary).ifPresent(line::add);
    }
    String remark = BatchReport.remark(job);
    return (remark.isEmpty() ? line : line.add("(" + remark + ")")).toString();
  }

  void summarise(List<Wire.BatchJob> jobs) {
    if (csvFile != null) {
      TextTarget.write(csvFile, out -> SweepCsv.write(jobs, out));
    }
  }

  /** Waits for the jobs and prints them in their order. Returns the exit code. */
  int await(BatchClient client, List<String> ids) {
    Map<String, Wire.BatchJob> ended = new HashMap<>();
    List<Wire.BatchJob> printed = new ArrayList<>();
    SweepBar bar = new SweepBar(ids.size(), SolveDisplay.terminal());
    try (bar) {
      client.ask(
          Wire.JobVerb.JOB_VERB_WAIT,
          ids,
          job -> {
            ended.put(job.getJobId(), job);
            bar.erase();
            while (printed.size() < ids.size() && ended.containsKey(ids.get(printed.size()))) {
              Wire.BatchJob next = requireNonNull(ended.remove(ids.get(printed.size())));
              printed.add(next);
              print(next);
            }
            bar.count(job.hasFailure());
          });
    }
    summarise(printed);
    return exitCode(printed);
  }

  /** Reports the jobs that did not finish. A failure's code goes before that of a stop. */
  public static int exitCode(List<Wire.BatchJob> jobs) {
    int stopCode = reportCutShort(jobs);
    List<Wire.BatchJob> failed = jobs.stream().filter(Wire.BatchJob::hasFailure).toList();
    if (failed.isEmpty()) {
      return stopCode;
    }
    Refusal first = Messages.fromWire(failed.get(0).getFailure());
    return Programs.report(
        new Refusal(
            first.code(),
            failed.size()
                + " of "
                + jobs.size()
                + " jobs failed, first "
                + failed.get(0).getJobId()
                + ": "
                + first.getMessage()));
  }

  private static int reportCutShort(List<Wire.BatchJob> jobs) {
    List<Wire.BatchJob> stopped =
        jobs.stream()
            .filter(job -> !job.hasFailure() && CutShort.ofBatchJob(job).isPresent())
            .toList();
    if (stopped.isEmpty()) {
      return 0;
    }
    Wire.BatchJob first = stopped.get(0);
    String count = stopped.size() + " of " + jobs.size() + " jobs did not finish; ";
    return CutShort.ofBatchJob(first).orElseThrow().report(count + first.getJobId());
  }
}
