package coptcluster.server.session;

import coptcluster.engine.Engine;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.Payload;
import coptcluster.model.run.StopSignal;
import coptcluster.model.run.Task;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.run.AttemptEnd;
import coptcluster.run.JobSink;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A batch job's session on its own home. The attempt's thread runs the job, on the stored model, so
 * it takes no connection, no change of thread and no copy.
 */
final class OwnBatchSession implements BatchSession {
  private final Session session;
  private final SessionContext context;
  private final Runnable close;
  private volatile @Nullable EventRelay relay;
  private double seconds;
  private boolean left;

  OwnBatchSession(Session session, SessionContext context, Runnable close) {
    this.session = session;
    this.context = context;
    this.close = close;
  }

  @Override
  public Wire.SessionOpened opened() {
    return session.identity().describe(context.desk()).build();
  }

  @Override
  public AttemptEnd run(Task task, JobSink sink, StopSignal stop) {
    if (stop.isRaised()) {
      return new AttemptEnd.Stopped();
    }
    Engine engine = session.engine();
    Job job;
    try {
      job = session.beginForHome(task);
    } catch (Refusal refusal) {
      return BatchSession.refused(refusal);
    }
    EventRelay events = new EventRelay(job.events(), sink, context.spool(), context.blocking());
    relay = events;
    stop.whenRaised(() -> job.stop().raise(stop.reason().orElseThrow()));
    session.run(job, engine, task, 0);
    seconds = job.age().toNanos() / 1e9;
    JobEvents.Entry last = events.finish();
    if (last.event().hasFailure()) {
      return new AttemptEnd.Failed(Messages.fromWire(last.event().getFailure()));
    }
    try (Payload arrays = Objects.requireNonNullElse(last.data(), Bundle.EMPTY)) {
      return new AttemptEnd.Result(last.event().getResult(), storable(arrays, sink));
    }
  }

  /** Large arrays are in memory only if the disk was full, and the store takes them as a file. */
  private Payload storable(Payload arrays, JobSink sink) {
    while (true) {
      try {
        return context.spool().keep(arrays);
      } catch (IOException e) {
        sink.awaitRoom(e);
      }
    }
  }

  @Override
  public double seconds() {
    return seconds;
  }

  @Override
  public void follow() {
    EventRelay begun = relay;
    if (begun != null) {
      begun.follow();
    }
  }

  @Override
  public void keepToken() {
    context.desk().execute(scheduler -> scheduler.keepToken(session.id()));
  }

  @Override
  public void leave() {
    if (!left) {
      left = true;
      close.run();
    }
  }
}
