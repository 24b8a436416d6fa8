package coptcluster.model.packed;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A folder for payloads that are too large for the heap. The names in it are ours alone, and each
 * file goes when its last holder closes it.
 */
public final class Spool {
  /** Up to this size a payload stays in memory, which spares small jobs the disk. */
  public static final int MAX_IN_MEMORY_BYTES = 1 << 17;

  /** Uploads leave this much of the disk to the results of jobs that are already running. */
  private static final long RESERVE_BYTES = 64 << 20;

  private final Path folder;
  private final Executor deleter;
  private final AtomicLong files = new AtomicLong();

  /** Files are deleted on {@code deleter}, so that a thread that must not block may close them. */
  public Spool(Path folder, Executor deleter) {
    this.folder = folder;
    this.deleter = deleter;
  }

  /** A path that nothing uses yet. */
  public Path newPath() {
    return folder.resolve(files.incrementAndGet() + ".spool");
  }

  /**
   * What takes a payload of this size, or of any if it is negative. A small one stays in memory.
   */
  public PayloadWriter writer(long size) {
    return new PayloadWriter(
        this, size < 0 ? MAX_IN_MEMORY_BYTES : size <= MAX_IN_MEMORY_BYTES ? (int) size : 0);
  }

  /** What puts all that it takes on disk. */
  public PayloadWriter diskWriter() {
    return new PayloadWriter(this, 0);
  }

  /** Takes over a finished file at a path from {@link #newPath}. */
  public Payload adopt(Path file, long size) {
    return new FilePayload(file, size, () -> discard(file));
  }

  /** Deletes a file at a path from {@link #newPath}, if it is there. */
  public void discard(Path file) {
    // A file that cannot be deleted now goes when the daemon next starts and empties the folder.
    deleter.execute(() -> file.toFile().delete());
  }

  /** A payload with the same bytes that costs little heap. The caller closes both. May block. */
  public Payload keep(Payload payload) throws IOException {
    return payload.size() <= MAX_IN_MEMORY_BYTES ? payload.retain() : onDisk(payload);
  }

  /** Whether the disk can take a payload of this size. May block. */
  public boolean hasRoomFor(long size) {
    return folder.toFile().getUsableSpace() - RESERVE_BYTES >= size;
  }

  /** Like {@link #keep}, whatever the size. */
  public Payload onDisk(Payload payload) throws IOException {
    if (payload.file().isPresent()) {
      return payload.retain();
    }
    try (PayloadWriter writer = diskWriter()) {
      payload.writeTo(writer);
      return writer.finish();
    }
  }
}
