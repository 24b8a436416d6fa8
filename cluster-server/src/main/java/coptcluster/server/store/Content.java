package coptcluster.server.store;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import coptcluster.model.packed.Payload;
import coptcluster.server.config.DataFolder;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.UUID;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.jspecify.annotations.Nullable;

/** A model or a solution on its way into the store. Jobs that are given the same one share it. */
public final class Content {
  private final String id;
  private final boolean stored;
  private final Payload bytes;

  @GuardedBy("this")
  private @Nullable String checksum;

  private Content(String id, boolean stored, Payload bytes) {
    this.id = id;
    this.stored = stored;
    this.bytes = bytes;
  }

  /** Flushes a payload's file on the caller's thread, so that the store's writer need not. */
  public static Content of(Payload bytes) {
    Optional<Path> file = bytes.file();
    if (file.isPresent()) {
      try (FileChannel channel = FileChannel.open(file.get(), StandardOpenOption.WRITE)) {
        channel.force(true);
      } catch (IOException e) {
        throw DataFolder.writeFailure(e);
      }
    }
    return new Content(UUID.randomUUID().toString(), false, bytes);
  }

  /** What the store has under this id already, for one more job to share. */
  public static Content stored(String id, Payload bytes) {
    return new Content(id, true, bytes);
  }

  public boolean wasStored() {
    return stored;
  }

  public String id() {
    return id;
  }

  public Payload bytes() {
    return bytes;
  }

  /** Tells models apart that differ by accident. The first call reads all of the bytes. */
  public synchronized String checksum() {
    if (checksum == null) {
      CRC32C sum = new CRC32C();
      try {
        bytes.writeTo(
            Channels.newChannel(new CheckedOutputStream(OutputStream.nullOutputStream(), sum)));
      } catch (IOException e) {
        throw DataFolder.writeFailure(e);
      }
      checksum = bytes.size() + "-" + sum.getValue();
    }
    return checksum;
  }
}
