package coptcluster.model.packed;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** Collects a payload from its parts: in memory while they fit there, and else in a spool file. */
public final class PayloadWriter implements WritableByteChannel {
  private final @Nullable Spool spool;
  private final ByteBuffer memory;
  private @Nullable Path path;
  private @Nullable FileChannel file;
  private long size;
  private boolean open = true;

  PayloadWriter(@Nullable Spool spool, int memoryBytes) {
    this.spool = spool;
    memory = ByteBuffer.allocate(memoryBytes);
  }

  /** One that has no spool, and takes no more than so many bytes. */
  public static PayloadWriter inMemory(int bytes) {
    return new PayloadWriter(null, bytes);
  }

  /** Takes all that remains of {@code part}. It may block unless that fits in memory. */
  @Override
  public int write(ByteBuffer part) throws IOException {
    int length = part.remaining();
    if (file == null && length <= memory.remaining()) {
      memory.put(part);
    } else {
      if (file == null) {
        path = requireNonNull(spool).newPath();
        file = FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        writeFully(file, memory.flip());
      }
      writeFully(file, part);
    }
    size += length;
    return length;
  }

  private static void writeFully(FileChannel target, ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      target.write(bytes);
    }
  }

  /** How much has been written. */
  public long size() {
    return size;
  }

  /** The whole, which the caller closes. */
  public Payload finish() throws IOException {
    if (file == null) {
      return new MemoryPayload(memory.flip());
    }
    file.close();
    Payload whole = requireNonNull(spool).adopt(requireNonNull(path), size);
    path = null;
    return whole;
  }

  @Override
  public boolean isOpen() {
    return open;
  }

  /** Drops what was not finished. */
  @Override
  public void close() {
    open = false;
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      // What could not be written is being thrown away in any case.
    }
    if (path != null) {
      requireNonNull(spool).discard(path);
      path = null;
    }
  }
}
