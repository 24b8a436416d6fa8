package coptcluster.server.tuning;

import coptcluster.batch.TuningText;
import coptcluster.model.SolveStatus;
import coptcluster.model.run.Monitor;
import coptcluster.protocol.Wire.TuningMeasure;
import coptcluster.protocol.Wire.TuningReport;
import coptcluster.server.compound.Location;
import coptcluster.server.tuning.TuningWire.Plan;
import coptcluster.server.tuning.TuningWire.Trial;
import java.util.List;

/** Writes a run's log, as much of it as TuneOutputLevel asks for. */
final class TuningLog {
  private static final int RESULT = 1;
  private static final int PROGRESS = 2;
  private static final int EACH_TRIAL = 3;

  private final Monitor monitor;
  private final Ledger ledger;
  private double lastProgress;

  TuningLog(Monitor monitor, Ledger ledger) {
    this.monitor = monitor;
    this.ledger = ledger;
  }

  void begin(Location location, double spent) {
    Order order = ledger.order();
    String what = order.files() == 1 ? order.subjects().get(0).name() : order.files() + " files";
    String time = order.seconds() > 0 ? " for up to " + TuningText.seconds(order.seconds()) : "";
    write(
        PROGRESS,
        "Tuning %s on %s%s".formatted(what, location.engine(), time)
            + (ledger.ended().isEmpty()
                ? ""
                : ", going on from %d trials in %s"
                    .formatted(ledger.ended().size(), TuningText.seconds(spent))));
  }

  void planned(Trial first, Plan plan) {
    boolean timed = plan.getMeasure() == TuningMeasure.TUNING_MEASURE_TIME;
    boolean finished = Yardstick.hasFinished(first);
    write(
        PROGRESS,
        "%s: the defaults %s %s. The score is the %s"
            .formatted(
                ledger.order().subject(first).name(),
                finished ? "take" : "do not finish in",
                TuningText.seconds(first.getFigures().getSeconds()),
                TuningText.measure(plan.getMeasure())
                    + (timed && finished ? "" : timed ? ", up to " : " after ")
                    + (timed && finished ? "" : TuningText.seconds(plan.getLimit()))));
  }

  void ended(Trial trial) {
    write(
        EACH_TRIAL,
        "Trial of %s on %s: %s in %s"
            .formatted(
                name(trial.getSetting()),
                ledger.order().subject(trial).name(),
                SolveStatus.of(trial.getStatus()),
                TuningText.seconds(trial.getFigures().getSeconds())));
  }

  void dropped(int setting) {
    write(PROGRESS, name(setting) + " is dropped: " + ledger.dropped(setting));
  }

  void confirming() {
    write(PROGRESS, "Comparing " + name(ledger.winner()) + " with the defaults on fresh seeds");
  }

  /** A run has about twenty such lines, and a long one has one a minute. */
  void progress(TuningReport report, double now) {
    if (now - lastProgress >= Math.min(60, Math.max(2, report.getAllowedSeconds() / 20))) {
      lastProgress = now;
      write(PROGRESS, TuningText.progress(report));
    }
  }

  void end(TuningReport report) {
    if (ledger.order().outputLevel() >= RESULT) {
      monitor.log(TuningText.table(report));
    }
  }

  private String name(int setting) {
    return TuningText.setting(ledger.changes(setting));
  }

  private void write(int level, String line) {
    if (ledger.order().outputLevel() >= level) {
      monitor.log(List.of(line));
    }
  }
}
