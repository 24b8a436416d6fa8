package coptcluster.server.session;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.Spool;
import coptcluster.protocol.Wire;
import coptcluster.server.config.DataFolder;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The models and solutions that a session keeps, by the client's ids. Only its inbox calls it. */
final class Blobs implements AutoCloseable {
  private static final int MAX_BLOBS = 200_000;
  private static final int MAX_REMEMBERED_FAILURES = 16;
  private static final long MAX_MEMORY_BYTES = 1 << 20;

  /** In models of the largest size: a revision, the next, and their solutions. */
  private static final int MAX_TOTAL_MODELS = 4;

  private final Spool spool;
  private final long maxBlobBytes;
  private final Map<Long, Payload> complete = new HashMap<>();
  private final Map<Long, Refusal> failed = new LinkedHashMap<>();
  private volatile @Nullable IncomingBlob incoming;
  private long memoryBytes;
  private long totalBytes;
  private boolean closed;

  Blobs(Spool spool, long maxBlobBytes) {
    this.spool = spool;
    this.maxBlobBytes = maxBlobBytes;
  }

  /** Unlike the rest, any thread may ask this. */
  boolean isReceiving() {
    return incoming != null;
  }

  /** Whether any call may touch the disk, because of an upload that is under way. */
  boolean isWriting() {
    return incoming != null && incoming.isOnDisk();
  }

  boolean mayBlock(Wire.Upload upload) {
    Payload base = complete.get(upload.getBaseId());
    return isWriting()
        || !fitsMemory(upload.getSize())
        || (base != null && base.file().isPresent());
  }

  boolean fitsMemory(long size) {
    return size <= Spool.MAX_IN_MEMORY_BYTES
        && (size == 0 || memoryBytes + size <= MAX_MEMORY_BYTES);
  }

  /** A failure is kept for the job that names the blob, since an upload has no answer. */
  void receive(Wire.Upload upload) {
    long id = upload.getBlobId();
    if (closed || failed.containsKey(id)) {
      return;
    }
    try {
      IncomingBlob blob =
          incoming != null && incoming.id() == id ? incoming : begin(id, upload.getSize());
      for (Wire.Piece piece : upload.getPiecesList()) {
        blob.add(piece, complete.get(upload.getBaseId()));
      }
      Optional<Payload> payload = blob.finish();
      if (payload.isPresent()) {
        incoming = null;
        store(id, payload.get());
      }
    } catch (IOException e) {
      fail(id, DataFolder.writeFailure(e));
    } catch (Refusal refusal) {
      fail(id, refusal);
    }
  }

  private IncomingBlob begin(long id, long size) {
    abandonIncoming();
    drop(id);
    if (size < 0 || size > maxBlobBytes) {
      throw new Refusal(
          ErrorCode.LIMIT_EXCEEDED,
          "the model takes %s bytes, and this server accepts %d MB; raise [Main] MaxModelMB"
              .formatted(Long.toUnsignedString(size), maxBlobBytes >> 20));
    }
    requireRoom(size);
    incoming = new IncomingBlob(id, size, fitsMemory(size), spool);
    return incoming;
  }

  private void requireRoom(long size) {
    if (complete.size() >= MAX_BLOBS || totalBytes + size > MAX_TOTAL_MODELS * maxBlobBytes) {
      throw new Refusal(
          ErrorCode.LIMIT_EXCEEDED,
          "the session keeps %d models and solutions of %d MB in all, which is its limit; close models that are no longer needed"
              .formatted(complete.size(), totalBytes >> 20));
    } else if (!fitsMemory(size) && !spool.hasRoomFor(size)) {
      throw new Refusal(
          ErrorCode.STORAGE,
          "the server's disk has no room for "
              + (size >> 20)
              + " MB more; free space under its DataFolder");
    }
  }

  /** Keeps a job's result, and takes over the caller's hold on it. */
  void keep(long id, Payload result) {
    try (result) {
      if (!closed) {
        drop(id);
        store(id, fitsMemory(result.size()) ? result.retain() : spool.onDisk(result));
      }
    } catch (IOException e) {
      fail(id, DataFolder.writeFailure(e));
    }
  }

  private void store(long id, Payload payload) {
    complete.put(id, payload);
    account(payload, 1);
  }

  private void account(Payload payload, int sign) {
    totalBytes += sign * payload.size();
    memoryBytes += payload.file().isEmpty() ? sign * payload.size() : 0;
  }

  private void fail(long id, Refusal refusal) {
    abandonIncoming();
    failed.put(id, refusal);
    if (failed.size() > MAX_REMEMBERED_FAILURES) {
      failed.remove(failed.keySet().iterator().next());
    }
  }

  Payload get(long id) {
    Payload payload = complete.get(id);
    if (payload == null) {
      throw failed.getOrDefault(
          id, new Refusal(ErrorCode.NOT_FOUND, "the server does not have all of blob " + id));
    }
    return payload;
  }

  void drop(long id) {
    failed.remove(id);
    if (incoming != null && incoming.id() == id) {
      abandonIncoming();
    }
    Payload payload = complete.remove(id);
    if (payload != null) {
      account(payload, -1);
      payload.close();
    }
  }

  private void abandonIncoming() {
    if (incoming != null) {
      incoming.close();
      incoming = null;
    }
  }

  @Override
  public void close() {
    closed = true;
    abandonIncoming();
    complete.values().forEach(Payload::close);
    complete.clear();
  }
}
