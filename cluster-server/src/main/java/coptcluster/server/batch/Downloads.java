package coptcluster.server.batch;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.protobuf.ByteString;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Payload;
import coptcluster.protocol.Protocol;
import coptcluster.server.batch.JobsWire.FilePart;
import coptcluster.server.batch.JobsWire.JobAnswer;
import coptcluster.server.store.Database;
import coptcluster.settings.Failures;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/**
 * The files that are being handed out in parts, each under a random ticket. A file may take minutes
 * to write, and no question between nodes may take that long, so it is written in the background.
 */
final class Downloads {
  private static final int MAX_OPEN = 512;

  /** How long a question waits for a file that is being written. */
  private static final long PATIENCE_MILLIS = 1_000;

  /** A ticket that is unused for so long belongs to a node that was lost. */
  private static final Duration IDLE_LIMIT = Duration.ofMinutes(10);

  private static final class Download {
    final String jobId;
    final CompletableFuture<JobFiles.NamedFile> file;
    volatile long usedNanos = System.nanoTime();

    Download(String jobId, CompletableFuture<JobFiles.NamedFile> file) {
      this.jobId = jobId;
      this.file = file;
    }
  }

  private final Executor blocking;
  private final Map<String, Download> open = new ConcurrentHashMap<>();
  private final AtomicBoolean sweeping = new AtomicBoolean();

  Downloads(Executor blocking) {
    this.blocking = blocking;
  }

  /** Starts to write a file, and returns its ticket. */
  String open(String jobId, Supplier<JobFiles.NamedFile> writer) {
    if (open.size() >= MAX_OPEN) {
      throw new Refusal(
          ErrorCode.TOO_MANY_CONNECTIONS,
          "the job's home has its limit of " + MAX_OPEN + " downloads; try again later");
    }
    String ticket = UUID.randomUUID().toString();
    open.put(ticket, new Download(jobId, CompletableFuture.supplyAsync(writer, blocking)));
    sweepLater();
    return ticket;
  }

  /** The answer has no file's name while the file is being written. */
  JobAnswer.Builder read(String jobId, FilePart part) {
    Download download = open.get(part.getTicket());
    if (download == null || !download.jobId.equals(jobId)) {
      throw new Refusal(
          ErrorCode.UNREACHABLE, "the job's home has given the download up; try again");
    }
    download.usedNanos = System.nanoTime();
    Optional<JobFiles.NamedFile> file =
        Database.await(
            download
                .file
                .thenApply(Optional::of)
                .completeOnTimeout(Optional.empty(), PATIENCE_MILLIS, MILLISECONDS));
    if (file.isEmpty()) {
      return JobAnswer.newBuilder();
    }
    Payload bytes = file.get().bytes();
    try {
      int length = (int) Math.min(Protocol.CHUNK_BYTES, bytes.size() - part.getOffset());
      return JobAnswer.newBuilder()
          .setFileName(file.get().name())
          .setTotal(bytes.size())
          .setData(ByteString.copyFrom(bytes.copy(part.getOffset(), length)));
    } catch (IOException e) {
      throw new Refusal(
          ErrorCode.STORAGE, "the server cannot read the file: " + Failures.describe(e), e);
    }
  }

  void close(String ticket) {
    Download download = open.remove(ticket);
    if (download != null) {
      var unused = download.file.thenAccept(file -> file.bytes().close());
    }
  }

  private void sweepLater() {
    if (!open.isEmpty() && sweeping.compareAndSet(false, true)) {
      CompletableFuture.delayedExecutor(IDLE_LIMIT.toMillis(), MILLISECONDS, blocking)
          .execute(this::sweep);
    }
  }

  private void sweep() {
    open.forEach(
        (ticket, download) -> {
          if (System.nanoTime() - download.usedNanos >= IDLE_LIMIT.toNanos()) {
            close(ticket);
          }
        });
    sweeping.set(false);
    sweepLater();
  }
}
