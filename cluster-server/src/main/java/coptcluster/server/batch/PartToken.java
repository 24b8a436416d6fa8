package coptcluster.server.batch;

import coptcluster.link.SystemClock;
import coptcluster.model.ErrorCode;
import coptcluster.model.Progress;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.PayloadWriter;
import coptcluster.model.run.EngineVersion;
import coptcluster.model.run.Monitor;
import coptcluster.model.run.Outcome;
import coptcluster.model.run.StopSignal;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.run.AttemptEnd;
import coptcluster.run.JobSink;
import coptcluster.server.compound.Location;
import coptcluster.server.compound.Strategy.Assignment;
import coptcluster.server.compound.Token;
import coptcluster.server.config.DataFolder;
import coptcluster.server.metering.TokenMeter;
import coptcluster.server.session.BatchSession;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The token of a batch job's session, as a compound job runs one part on it. */
final class PartToken implements Token {
  /** The node's trouble, which another part would not meet elsewhere. */
  private static final Set<ErrorCode> LOSSES =
      Set.of(
          ErrorCode.CONNECTION_LOST,
          ErrorCode.SESSION_ENDED,
          ErrorCode.PROTOCOL,
          ErrorCode.STORAGE,
          ErrorCode.SHUTTING_DOWN,
          ErrorCode.ENGINE_UNAVAILABLE);

  /** The batch job whose token it is. */
  interface Holder {
    /** False if it has been cancelled meanwhile. */
    default boolean begin(Assignment assignment, StopSignal stop) {
      return true;
    }

    default void log(List<String> lines) {}

    default void progress(Progress figures) {}

    /** The token is free again. A result's arrays are not for this to close. */
    void ended(AttemptEnd end, double seconds);
  }

  private final BatchSession session;
  private final Location location;
  private final Holder holder;
  private final CompoundJobs home;
  private final TokenMeter.Hold metered;

  PartToken(BatchSession session, Holder holder, CompoundJobs home, TokenMeter.Hold metered) {
    this.session = session;
    this.holder = holder;
    this.home = home;
    this.metered = metered;
    Wire.SessionOpened opened = session.opened();
    location =
        new Location(
            opened.getNode(),
            new EngineVersion(opened.getEngine(), opened.getEngineVersion()),
            opened.getHardware().isEmpty() ? opened.getNode() : opened.getHardware());
  }

  @Override
  public Location location() {
    return location;
  }

  @Override
  public End run(Assignment assignment, Monitor monitor, StopSignal stop) {
    AttemptEnd end = new AttemptEnd.Stopped();
    try {
      if (holder.begin(assignment, stop)) {
        home.following().add(session);
        end = session.run(assignment.task(), new Sink(monitor, stop), stop);
      }
    } catch (Refusal refusal) {
      end = new AttemptEnd.Failed(refusal);
    } finally {
      home.following().remove(session);
      release(end);
    }
    if (end instanceof AttemptEnd.Result result) {
      return ended(result, monitor, stop);
    } else if (end instanceof AttemptEnd.Failed failed) {
      return LOSSES.contains(failed.cause().code())
          ? new End.Lost(failed.cause().getMessage())
          : new End.Failed(failed.cause());
    }
    return new End.Lost(
        end instanceof AttemptEnd.Lost lost ? lost.cause().getMessage() : "it was stopped");
  }

  private static End ended(AttemptEnd.Result result, Monitor monitor, StopSignal stop) {
    Outcome outcome = new Outcome(Messages.fromWire(result.summary()), result.arrays());
    Optional<String> disruption = AttemptRunner.disruption(result.summary(), stop);
    if (disruption.isEmpty()) {
      return new End.Ended(outcome);
    }
    try (outcome) {
      if (outcome.summary().hasSolution()) {
        monitor.incumbent(outcome.summary().figures(), outcome.arrays());
      }
    }
    return new End.Lost(disruption.get());
  }

  @Override
  public void decline() {
    release(new AttemptEnd.Stopped());
  }

  private void release(AttemptEnd end) {
    session.leave();
    metered.close();
    holder.ended(end, session.seconds());
  }

  @Override
  public void keep() {
    home.threads().execute(session::keepToken);
  }

  private final class Sink implements JobSink {
    private final Monitor monitor;
    private final StopSignal stop;

    Sink(Monitor monitor, StopSignal stop) {
      this.monitor = monitor;
      this.stop = stop;
    }

    @Override
    public void started(String jobId) {}

    @Override
    public void log(List<String> lines) {
      holder.log(lines);
      monitor.log(lines);
    }

    @Override
    public void progress(Progress figures) {
      holder.progress(figures);
      monitor.progress(figures);
    }

    @Override
    public PayloadWriter writer(long size) {
      return home.spool().writer(size);
    }

    @Override
    public void incumbent(Progress figures, String engine, Payload solution) {
      holder.progress(figures);
      if (!engine.isEmpty()) {
        monitor.handedTo(EngineVersion.parse(engine));
      }
      monitor.incumbent(figures, solution);
    }

    @Override
    public void incumbentDropped(Progress figures, IOException failure) {
      progress(figures);
    }

    /** Its node keeps the result meanwhile, and it may be the proof that the job waits for. */
    @Override
    public void awaitRoom(IOException failure) {
      SystemClock.INSTANCE.pause(Dispatcher.RETRY_MILLIS, stop);
      if (stop.isRaised()) {
        throw DataFolder.writeFailure(failure);
      }
    }
  }
}
