package coptcluster.run;

import static java.util.Objects.requireNonNull;

import coptcluster.link.Exchange;
import coptcluster.link.ServerLink;
import coptcluster.model.Progress;
import coptcluster.model.packed.Payload;
import coptcluster.model.run.StopReason;
import coptcluster.model.run.StopSignal;
import coptcluster.protocol.IncomingBytes;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Follows one job's events, over any number of links, and hands each to a sink once and whole. */
final class JobStream implements AutoCloseable {
  /** An event, and as much of its arrays as has arrived. */
  private record ArrivingEvent(Wire.JobEvent event, IncomingBytes arrays) {}

  private final JobSink sink;
  private final Runnable onStart;
  private final @Nullable Questions questions;
  private Wire.@Nullable JobStarted started;
  private long lastSequence;
  private @Nullable ArrivingEvent arriving;
  private boolean repeated;

  /** Whether the data that comes next is a question's, and not an event's. */
  private boolean inQuestion;

  private boolean ended;
  private boolean news;

  /**
   * @param questions null for a follower that has no callback, and so leaves them unanswered
   * @param onStart runs once, when the job is first heard of
   */
  JobStream(JobSink sink, @Nullable Questions questions, Runnable onStart) {
    this.questions = questions;
    this.onStart = onStart;
    this.sink = sink;
  }

  /**
   * Reads the answers to a request for the job, up to its result.
   *
   * @param first the first answer, if the caller has taken it already
   * @param interrupt what to send when {@code stop} is raised, as it is by an interrupt of the
   *     thread
   * @return empty if the sink had no room for the result, so that it has to be asked for again
   * @throws Refusal if the request is refused, or the job fails
   */
  Optional<AttemptEnd.Result> follow(
      ServerLink link,
      Exchange exchange,
      Wire.@Nullable Frame first,
      Wire.Interrupt interrupt,
      StopSignal stop)
      throws IOException {
    stop.whenRaised(() -> link.post(Messages.frame(0).setInterrupt(interrupt)));
    boolean threadInterrupted = false;
    try {
      for (Wire.Frame frame = first; ; ) {
        if (frame != null && frame.hasJobStarted()) {
          start(frame.getJobStarted());
        } else if (frame != null && belongsToQuestion(frame)) {
          news |= questions != null && questions.take(frame, link, interrupt.getRetryKey());
        } else if (frame != null && collect(frame)) {
          ArrivingEvent whole = requireNonNull(arriving);
          arriving = null;
          try (whole.arrays) {
            if (whole.event().hasResult()) {
              return result(whole);
            }
            deliver(whole);
          }
        }
        try {
          frame = exchange.poll(Long.MAX_VALUE);
        } catch (InterruptedException e) {
          frame = null;
          threadInterrupted = true;
          stop.raise(StopReason.CLIENT);
        }
      }
    } finally {
      news |= exchange.sawHeartbeatAfterAnswer();
      if (threadInterrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void start(Wire.JobStarted announced) {
    if (started == null) {
      started = announced;
      news = true;
      onStart.run();
      sink.started(announced.getJobId());
    }
  }

  private boolean belongsToQuestion(Wire.Frame frame) {
    inQuestion = frame.hasCallbackQuestion() || (inQuestion && frame.hasData());
    return inQuestion;
  }

  /** Returns whether the frame completes an event. */
  private boolean collect(Wire.Frame frame) {
    if (frame.hasJobEvent()) {
      Wire.JobEvent event = frame.getJobEvent();
      repeated = event.getSequence() <= lastSequence && !event.hasFailure();
      if (!repeated) {
        if (arriving == null || arriving.event.getSequence() != event.getSequence()) {
          close();
          arriving = new ArrivingEvent(event, new IncomingBytes(sink::writer));
        }
        arriving.arrays.goOnAt(event.getDataOffset(), event.getDataSize());
      }
    }
    if (repeated || arriving == null || !(frame.hasJobEvent() || frame.hasData())) {
      return false;
    }
    news |=
        arriving.arrays.add(
            frame.hasData() ? frame.getData().getData() : frame.getJobEvent().getData());
    return arriving.arrays.isWhole();
  }

  private Optional<AttemptEnd.Result> result(ArrivingEvent whole) {
    Payload arrays;
    try {
      arrays = whole.arrays.finish();
    } catch (IOException failure) {
      sink.awaitRoom(failure);
      return Optional.empty();
    }
    advanceTo(whole.event());
    ended = true;
    return Optional.of(new AttemptEnd.Result(whole.event().getResult(), arrays));
  }

  private void deliver(ArrivingEvent whole) {
    Wire.JobEvent event = whole.event();
    advanceTo(event);
    switch (event.getKindCase()) {
      case LOG -> sink.log(event.getLog().getLinesList());
      case PROGRESS -> sink.progress(Messages.fromWire(event.getProgress()));
      case INCUMBENT -> {
        Progress figures = Messages.fromWire(event.getIncumbent());
        try (Payload solution = whole.arrays.finish()) {
          sink.incumbent(figures, event.getEngine(), solution);
        } catch (IOException failure) {
          sink.incumbentDropped(figures, failure);
        }
      }
      case FAILURE -> {
        ended = true;
        throw Messages.fromWire(event.getFailure());
      }
      default -> {} // An event of a later release.
    }
  }

  private void advanceTo(Wire.JobEvent event) {
    boolean gap = event.getSequence() > lastSequence + 1;
    lastSequence = event.getSequence();
    news = true;
    if (gap) {
      sink.log(List.of(JobSink.GAP));
    }
  }

  /** Whether there was news of the job since the last call. */
  boolean takeNews() {
    boolean had = news;
    news = false;
    return had;
  }

  Wire.@Nullable JobStarted started() {
    return started;
  }

  boolean hasEnded() {
    return ended;
  }

  long lastSequence() {
    return lastSequence;
  }

  /** The event that has arrived only in part, or 0. */
  long partialSequence() {
    return arriving == null ? 0 : arriving.event().getSequence();
  }

  long partialBytes() {
    return arriving == null ? 0 : arriving.arrays.received();
  }

  @Override
  public void close() {
    if (arriving != null) {
      arriving.arrays.close();
    }
  }
}
