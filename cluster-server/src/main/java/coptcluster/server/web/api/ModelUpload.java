package coptcluster.server.web.api;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.packed.MemoryPayload;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.Spool;
import coptcluster.server.batch.BatchJobs;
import coptcluster.server.web.http.WebCall;
import coptcluster.settings.Failures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Locale;

/** Streams a request's body into the spool, so that the heap does not grow with the model. */
public final class ModelUpload {
  private static final int CHECK_BYTES = 1 << 20;

  private final BatchJobs jobs;
  private final Spool spool;

  public ModelUpload(BatchJobs jobs, Spool spool) {
    this.jobs = jobs;
    this.spool = spool;
  }

  /** The caller closes it. */
  Payload receive(WebCall call) {
    if (call.header("Content-Type").toLowerCase(Locale.ROOT).startsWith("multipart/")
        || !call.header("Content-Encoding").isEmpty()) {
      throw new Refusal(
          ErrorCode.INVALID,
          "send the file itself as the body, as 'curl --data-binary @model.lp' does; a compressed one needs a name that ends in .gz");
    }
    jobs.requireRoomFor(Math.max(0, call.announcedBytes()));
    Path file = spool.newPath();
    Payload model = null;
    try {
      long size = copy(call, file);
      if (size <= Spool.MAX_IN_MEMORY_BYTES) {
        return new MemoryPayload(ByteBuffer.wrap(Files.readAllBytes(file)));
      }
      model = spool.adopt(file, size);
      return model;
    } catch (IOException e) {
      throw new Refusal(
          ErrorCode.STORAGE,
          "the server cannot write to its DataFolder: " + Failures.describe(e),
          e);
    } finally {
      if (model == null) {
        spool.discard(file);
      }
    }
  }

  private long copy(WebCall call, Path file) throws IOException {
    long size = 0;
    long checked = 0;
    try (FileChannel target =
        FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      for (ByteBuffer part = call.read(); part != null; part = call.read()) {
        while (part.hasRemaining()) {
          size += target.write(part);
        }
        // Other uploads fill the disk too, and a body of no announced size may never end.
        if (call.announcedBytes() < 0 || size - checked >= CHECK_BYTES) {
          jobs.requireRoomFor(call.announcedBytes() < 0 ? size : CHECK_BYTES);
          checked = size;
        }
      }
    }
    return size;
  }
}
