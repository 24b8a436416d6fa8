package coptcluster.server.batch;

import coptcluster.link.SystemClock;
import coptcluster.model.ErrorCode;
import coptcluster.model.Progress;
import coptcluster.model.Refusal;
import coptcluster.model.SolveStatus;
import coptcluster.model.Summary;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Payload;
import coptcluster.model.run.EngineVersion;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import coptcluster.protocol.Messages;
import coptcluster.protocol.StopReasons;
import coptcluster.protocol.Wire;
import coptcluster.run.AttemptEnd;
import coptcluster.run.JobSink;
import coptcluster.server.compound.Strategy.Assignment;
import coptcluster.server.compound.Token;
import coptcluster.server.session.BatchSession;
import java.util.List;
import java.util.Optional;

/**
 * An attempt at a batch job that is a race or a tuning run. To its {@link AttemptRunner} it is one
 * session, which lasts beyond the token that it began with.
 */
final class CompoundSession implements BatchSession {
  private final LiveJob job;
  private final BatchSession own;
  private final CompoundJobs home;
  private boolean begun;
  private double seconds;

  /** Why the part on the job's own token was stopped, and how the last of all parts has ended. */
  private volatile Optional<StopReason> ownStop = Optional.empty();

  private volatile AttemptEnd lastEnd = new AttemptEnd.Stopped();

  CompoundSession(LiveJob job, BatchSession own, CompoundJobs home) {
    this.job = job;
    this.own = own;
    this.home = home;
  }

  @Override
  public Wire.SessionOpened opened() {
    return own.opened();
  }

  @Override
  public AttemptEnd run(Task task, JobSink sink, StopSignal stop) {
    long startMillis = SystemClock.INSTANCE.millis();
    begun = true;
    Token token = home.token(job.record(), own, new OwnToken(stop));
    try (Outcome outcome =
        home.run(
            job.record(), task, token, new Relay(sink), job::show, end -> lastEnd = end, stop)) {
      seconds = (SystemClock.INSTANCE.millis() - startMillis) / 1e3;
      Summary summary = outcome.summary();
      Wire.JobSummary.Builder result =
          Messages.toWire(summary.withFigures(summary.figures().withSeconds(seconds)));
      if (summary.status() == SolveStatus.INTERRUPTED || summary.status() == SolveStatus.MEMLIMIT) {
        stop.reason().or(() -> ownStop).ifPresent(reason -> StopReasons.set(result, reason));
      }
      return new AttemptEnd.Result(result.build(), outcome.arrays().retain());
    } catch (Refusal refusal) {
      seconds = (SystemClock.INSTANCE.millis() - startMillis) / 1e3;
      return refusal.code() == ErrorCode.CONNECTION_LOST
          ? afterLosingAll(refusal)
          : new AttemptEnd.Failed(refusal);
    }
  }

  /** The session of the job's own token bears the job's id, so to stop that is to stop the job. */
  private final class OwnToken implements PartToken.Holder {
    private final StopSignal jobStop;
    private StopSignal partStop = new StopSignal();

    OwnToken(StopSignal jobStop) {
      this.jobStop = jobStop;
    }

    @Override
    public boolean begin(Assignment assignment, StopSignal stop) {
      partStop = stop;
      return true;
    }

    @Override
    public void ended(AttemptEnd end, double unusedSeconds) {
      lastEnd = end;
      if (end instanceof AttemptEnd.Result result && !partStop.isRaised()) {
        ownStop = StopReasons.of(result.summary());
        if (result.summary().getStatus() == SolveStatus.INTERRUPTED.code()
            && AttemptRunner.disruption(result.summary()).isEmpty()) {
          ownStop.ifPresent(jobStop::raise);
        }
      }
    }
  }

  /** What took its last token decides how it goes on, as for any job. */
  private AttemptEnd afterLosingAll(Refusal last) {
    AttemptEnd end = lastEnd;
    if (end instanceof AttemptEnd.Result result
        && AttemptRunner.disruption(result.summary()).isPresent()) {
      return new AttemptEnd.Result(result.summary(), Bundle.EMPTY);
    }
    return end instanceof AttemptEnd.Failed ? end : new AttemptEnd.Lost(last);
  }

  @Override
  public double seconds() {
    return seconds;
  }

  /** Once the attempt has begun, the token is freed by the thread that uses it. */
  @Override
  public void leave() {
    if (!begun) {
      own.leave();
    }
  }

  private static final class Relay implements Monitor {
    private final JobSink sink;
    private String engine = "";

    Relay(JobSink sink) {
      this.sink = sink;
    }

    @Override
    public void log(List<String> lines) {
      sink.log(lines);
    }

    @Override
    public void progress(Progress figures) {
      sink.progress(figures);
    }

    @Override
    public void handedTo(EngineVersion other) {
      engine = other.toString();
    }

    @Override
    public void incumbent(Progress figures, Payload solution) {
      sink.incumbent(figures, engine, solution);
    }
  }
}
