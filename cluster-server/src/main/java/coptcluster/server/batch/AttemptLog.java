package coptcluster.server.batch;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import com.google.protobuf.ByteString;
import coptcluster.model.Progress;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one attempt adds to its job's log. Making a file would be a good part of a short job's cost,
 * so a first attempt's lines are held back for a moment, and if it ends by then they are stored
 * with its result.
 */
final class AttemptLog {
  static final int MAX_HELD_CHARS = 8_192;

  private final JobLog log;

  /** Null once lines go to the file. */
  @GuardedBy("this")
  private @Nullable List<String> held;

  @GuardedBy("this")
  private int heldChars;

  /** Only the beginning of a log can be kept apart from its file. */
  AttemptLog(JobLog log, boolean firstAttempt) {
    this.log = log;
    held = firstAttempt && !log.hasFile() ? new ArrayList<>() : null;
  }

  synchronized void add(List<String> lines) {
    if (held == null) {
      log.add(lines);
      return;
    }
    held.addAll(lines);
    for (String line : lines) {
      heldChars += line.length() + 1;
    }
    if (heldChars > MAX_HELD_CHARS) {
      release();
    }
  }

  void note(String line) {
    add(JobLog.ownLine(line));
  }

  void add(Progress point) {
    log.add(point);
  }

  /** Writes what it holds to the file, and holds nothing back any more. */
  synchronized void release() {
    log.add(take());
  }

  /** What it holds, for the caller to store; empty if the lines are in the file. */
  synchronized ByteString takeShortLog() {
    return ByteString.copyFrom(JobLog.encode(take()));
  }

  @GuardedBy("this")
  private List<String> take() {
    List<String> lines = held == null ? List.of() : held;
    held = null;
    return lines;
  }
}
