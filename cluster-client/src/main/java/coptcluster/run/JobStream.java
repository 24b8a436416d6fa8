package coptcluster.run;

import com.google.protobuf.ByteString;
import coptcluster.link.Exchange;
import coptcluster.model.ErrorCode;
import coptcluster.model.Progress;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.BundleReader;
import coptcluster.model.packed.MemoryPayload;
import coptcluster.model.packed.Section;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Follows one job's events, over any number of links, and hands each to a monitor once. */
final class JobStream {
  /** A solution, its figures, and its engine, which an older server leaves empty. */
  record Incumbent(Progress figures, Bundle arrays, String engine) {}

  /** The last event of a job that did not fail. */
  record Ending(Wire.JobSummary summary, Bundle arrays) {}

  private final JobMonitor monitor;
  private Wire.@Nullable JobStarted started;
  private long lastSequence;
  private @Nullable Incumbent incumbent;
  private double bound = Double.NaN;
  private boolean ended;

  JobStream(JobMonitor monitor) {
    this.monitor = monitor;
  }

  /** Takes one frame, and whatever data belongs to it. Null unless it was the result. */
  @Nullable Ending take(Wire.Frame frame, Exchange exchange) throws IOException {
    if (frame.hasJobStarted() && started == null) {
      started = frame.getJobStarted();
      monitor.started(started.getJobId());
    }
    if (!frame.hasJobEvent()) {
      return null;
    }
    Wire.JobEvent event = frame.getJobEvent();
    Bundle arrays = arrays(event, exchange);
    long missed = event.getSequence() - lastSequence - 1;
    lastSequence = event.getSequence();
    if (missed > 0) {
      monitor.log(
          List.of(
              "(part of the log is missing here: the server keeps only so much for a client that falls behind)"));
    }
    switch (event.getKindCase()) {
      case LOG -> monitor.log(event.getLog().getLinesList());
      case PROGRESS -> monitor.progress(note(event.getProgress()));
      case INCUMBENT -> improve(note(event.getIncumbent()), arrays, event.getEngine());
      case RESULT -> {
        ended = true;
        return new Ending(event.getResult(), arrays);
      }
      case FAILURE -> {
        ended = true;
        throw Messages.fromWire(event.getFailure());
      }
      case KIND_NOT_SET -> {} // An event of a later release.
    }
    return null;
  }

  private Progress note(Wire.Figures figures) {
    bound = figures.getBound();
    return Messages.fromWire(figures);
  }

  private void improve(Progress figures, Bundle arrays, String engine) {
    boolean whole = arrays.has(Section.VALUES);
    if (whole) {
      incumbent = new Incumbent(figures, arrays, engine);
    }
    if (whole && monitor.wantsIncumbents()) {
      monitor.incumbent(figures, arrays);
    } else {
      monitor.progress(figures);
    }
  }

  private static Bundle arrays(Wire.JobEvent event, Exchange exchange) throws IOException {
    if (event.getDataSize() == 0) {
      return Bundle.EMPTY;
    } else if (event.getDataSize() < 0 || event.getDataSize() > Integer.MAX_VALUE - 8) {
      throw new Refusal(ErrorCode.LIMIT_EXCEEDED, "the result is larger than 2 GB");
    }
    ByteBuffer bytes = ByteBuffer.allocate((int) event.getDataSize());
    for (ByteString part = event.getData(); ; part = exchange.next().getData().getData()) {
      if (part.size() > bytes.remaining()) {
        throw new Refusal(ErrorCode.PROTOCOL, "the server sent more data than it announced");
      }
      part.copyTo(bytes);
      if (!bytes.hasRemaining()) {
        return BundleReader.read(new MemoryPayload(bytes.flip()));
      }
    }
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

  @Nullable Incumbent incumbent() {
    return incumbent;
  }

  double bound() {
    return bound;
  }
}
