package coptcluster.server.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import coptcluster.model.ErrorCode;
import coptcluster.model.Progress;
import coptcluster.model.Refusal;
import coptcluster.model.packed.FilePayload;
import coptcluster.protocol.Protocol;
import coptcluster.settings.Failures;
import coptcluster.settings.Notice;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;

/**
 * A batch job's log and its course of objective and bound, over all attempts. Neither is flushed,
 * and a full disk costs lines of them, never the job.
 */
final class JobLog {
  static final long MAX_BYTES = 64 << 20;
  private static final int POINT_BYTES = 3 * Double.BYTES;
  private static final int MAX_POINTS = 100_000;

  private final Path folder;
  private final File text;
  private final File points;

  JobLog(Path folder, String jobId) {
    this.folder = folder;
    text = folder.resolve(jobId + ".log").toFile();
    points = folder.resolve(jobId + ".progress").toFile();
  }

  void add(List<String> lines) {
    if (lines.isEmpty()) {
      return;
    }
    long size = text.length();
    if (size < MAX_BYTES) {
      byte[] bytes = encode(lines);
      append(text, bytes);
      if (size + bytes.length >= MAX_BYTES) {
        append(
            text, ("(the log is cut off here, at " + (MAX_BYTES >> 20) + " MB)\n").getBytes(UTF_8));
      }
    }
  }

  static byte[] encode(List<String> lines) {
    return lines.isEmpty() ? new byte[0] : (String.join("\n", lines) + "\n").getBytes(UTF_8);
  }

  void note(String line) {
    add(ownLine(line));
  }

  /** A line of our own, in the form of a client's. */
  static List<String> ownLine(String line) {
    return List.of(Notice.info(line).toString());
  }

  boolean hasFile() {
    return text.exists();
  }

  void add(Progress point) {
    long size = points.length();
    // After a write that was cut short, later points would be misread.
    if (size < (long) MAX_POINTS * POINT_BYTES && size % POINT_BYTES == 0) {
      append(
          points,
          ByteBuffer.allocate(POINT_BYTES)
              .putDouble(point.seconds())
              .putDouble(point.objective())
              .putDouble(point.bound())
              .array());
    }
  }

  private void append(File file, byte[] bytes) {
    try {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      Files.write(file.toPath(), bytes, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    } catch (IOException e) {
      // The result matters more.
    }
  }

  /** Up to one chunk of the file. {@link JobStore#readLog} knows what comes before it. */
  ByteString read(long offset) {
    return ByteString.copyFrom(read(text, offset, Protocol.CHUNK_BYTES));
  }

  int pointCount() {
    return (int) (points.length() / POINT_BYTES);
  }

  List<Progress> points(long skipped, int most) {
    ByteBuffer bytes =
        read(points, skipped * POINT_BYTES, most * POINT_BYTES).order(ByteOrder.BIG_ENDIAN);
    List<Progress> all = new ArrayList<>();
    while (bytes.remaining() >= POINT_BYTES) {
      all.add(new Progress(bytes.getDouble(), bytes.getDouble(), bytes.getDouble()));
    }
    return all;
  }

  private static ByteBuffer read(File file, long offset, int most) {
    int length = offset < 0 ? 0 : (int) Math.max(0, Math.min(most, file.length() - offset));
    try {
      return length == 0
          ? ByteBuffer.allocate(0)
          : FilePayload.of(file.toPath()).copy(offset, length);
    } catch (IOException e) {
      throw new Refusal(
          ErrorCode.STORAGE, "the server cannot read the job's log: " + Failures.describe(e), e);
    }
  }

  long size() {
    return text.length() + points.length();
  }

  void delete() {
    text.delete();
    points.delete();
  }
}
