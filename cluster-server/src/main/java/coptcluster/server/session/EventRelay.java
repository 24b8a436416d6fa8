package coptcluster.server.session;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import coptcluster.model.Progress;
import coptcluster.model.packed.MemoryPayload;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.Spool;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.run.JobSink;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Hands a job's events to a sink in this process. The sink may block and the solver must not, so
 * another thread does that. A short job is spared that thread: its events wait for its end.
 */
final class EventRelay {
  /** Far below what {@link JobEvents} keeps, so that waiting loses no event. */
  private static final long MAX_WAITING_BYTES = 1 << 15;

  private static final Payload NO_BYTES = new MemoryPayload(ByteBuffer.allocate(0));

  private final JobEvents events;
  private final JobSink sink;
  private final Spool spool;
  private final Executor blocking;
  private final Runnable wake = this::wake;
  private final AtomicBoolean scheduled = new AtomicBoolean();
  private volatile boolean following;

  @GuardedBy("this")
  private long lastSequence;

  @GuardedBy("this")
  private JobEvents.@Nullable Entry end;

  EventRelay(JobEvents events, JobSink sink, Spool spool, Executor blocking) {
    this.events = events;
    this.sink = sink;
    this.spool = spool;
    this.blocking = blocking;
    events.subscribe(wake);
  }

  /** From now on each event goes to the sink as it comes. */
  void follow() {
    if (!following) {
      following = true;
      wake();
    }
  }

  private void wake() {
    if ((following || events.cost() > MAX_WAITING_BYTES) && !scheduled.getAndSet(true)) {
      blocking.execute(this::relay);
    }
  }

  private synchronized void relay() {
    scheduled.set(false);
    while (end == null) {
      JobEvents.Entry entry = events.after(lastSequence);
      if (entry == null) {
        return;
      }
      Wire.JobEvent event = entry.event();
      boolean gap = event.getSequence() > lastSequence + 1;
      lastSequence = event.getSequence();
      if (gap) {
        sink.log(List.of(JobSink.GAP));
      }
      if (event.hasResult() || event.hasFailure()) {
        end = entry;
      } else {
        deliver(entry);
      }
    }
  }

  private void deliver(JobEvents.Entry entry) {
    Wire.JobEvent event = entry.event();
    try {
      switch (event.getKindCase()) {
        case LOG -> sink.log(event.getLog().getLinesList());
        case PROGRESS -> sink.progress(Messages.fromWire(event.getProgress()));
        case INCUMBENT -> deliverIncumbent(event, requireNonNull(entry.data()));
        default -> throw new IllegalStateException("a job reported " + event.getKindCase());
      }
    } finally {
      entry.release();
    }
  }

  private void deliverIncumbent(Wire.JobEvent event, Payload solution) {
    Progress figures = Messages.fromWire(event.getIncumbent());
    // Storing a solution costs a flush of the disk, and a result takes its place anyway.
    try (Payload kept = events.hasResult() ? NO_BYTES : spool.keep(solution)) {
      sink.incumbent(figures, event.getEngine(), kept);
    } catch (IOException e) {
      sink.incumbentDropped(figures, e);
    }
  }

  /**
   * For a job that has ended: hands on what is left, and returns its last event, to be released.
   */
  synchronized JobEvents.Entry finish() {
    try {
      relay();
      return requireNonNull(end);
    } finally {
      events.unsubscribe(wake);
    }
  }
}
