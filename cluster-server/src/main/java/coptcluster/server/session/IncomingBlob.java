package coptcluster.server.session;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.PayloadWriter;
import coptcluster.model.packed.Spool;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A blob whose pieces are still arriving, in memory or in a spool file. */
final class IncomingBlob implements AutoCloseable {
  private final long id;
  private final long size;
  private final boolean onDisk;
  private final PayloadWriter writer;

  IncomingBlob(long id, long size, boolean inMemory, Spool spool) {
    this.id = id;
    this.size = size;
    onDisk = !inMemory;
    writer = inMemory ? spool.writer(size) : spool.diskWriter();
  }

  long id() {
    return id;
  }

  boolean isOnDisk() {
    return onDisk;
  }

  /** Adds a piece, whose range lies in {@code base}. */
  void add(Wire.Piece piece, @Nullable Payload base) throws IOException {
    long offset = piece.getCopyOffset();
    long length = piece.getCopyLength();
    if (length != 0
        && (base == null || offset < 0 || length < 0 || length > base.size() - offset)) {
      throw new Refusal(
          ErrorCode.NOT_FOUND, "the upload copies a range that the server does not have");
    } else if (length > size - writer.size() - piece.getData().size()) {
      throw new Refusal(
          ErrorCode.INVALID, "the upload is longer than the " + size + " bytes that it announced");
    }
    for (long done = 0; base != null && done < length; done += Protocol.MAX_FRAME_BYTES) {
      writer.write(
          base.copy(offset + done, (int) Math.min(length - done, Protocol.MAX_FRAME_BYTES)));
    }
    writer.write(piece.getData().asReadOnlyByteBuffer());
  }

  /** The blob, once all of it is there. The caller then owns it. */
  Optional<Payload> finish() throws IOException {
    return writer.size() < size ? Optional.empty() : Optional.of(writer.finish());
  }

  @Override
  public void close() {
    writer.close();
  }
}
