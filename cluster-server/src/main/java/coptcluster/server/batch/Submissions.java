package coptcluster.server.batch;

import com.google.protobuf.ByteString;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.PayloadWriter;
import coptcluster.model.packed.Spool;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.server.config.DataFolder;
import coptcluster.server.network.Peer;
import coptcluster.server.store.Content;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** One connection's submissions. Its calls come one at a time, on a thread that may block. */
final class Submissions implements AutoCloseable {
  /** This many may wait for the same commit; then the client is held back. */
  private static final int MAX_PENDING = 128;

  private record Arriving(long requestId, Wire.Submit submit, PayloadWriter model) {}

  private final Peer peer;
  private final BatchJobs jobs;
  private final Spool spool;
  private final Semaphore room = new Semaphore(MAX_PENDING);
  private @Nullable Arriving arriving;
  private @Nullable Content lastModel;

  Submissions(Peer peer, BatchJobs jobs, Spool spool) {
    this.peer = peer;
    this.jobs = jobs;
    this.spool = spool;
  }

  void begin(long requestId, Wire.Submit submit) {
    if (arriving != null) {
      peer.send(
          Messages.failure(
              arriving.requestId,
              new Refusal(
                  ErrorCode.PROTOCOL,
                  "another submission came before this one's model was complete")));
      close();
    }
    if (submit.getModelSize() == 0) {
      store(requestId, submit);
    } else {
      close();
      jobs.requireRoomFor(submit.getModelSize());
      arriving =
          new Arriving(
              requestId,
              submit.toBuilder().clearData().build(),
              spool.writer(submit.getModelSize()));
      add(requestId, submit.getData());
    }
  }

  void add(long requestId, ByteString part) {
    Arriving current = arriving;
    if (current == null || current.requestId != requestId) {
      return; // The rest of a model that was refused.
    }
    try {
      long left = current.submit.getModelSize() - current.model.size();
      if (part.size() > left) {
        throw new Refusal(ErrorCode.PROTOCOL, "more data came than was announced");
      }
      current.model.write(part.asReadOnlyByteBuffer());
      if (part.size() < left) {
        return;
      }
      try (Payload model = current.model.finish()) {
        arriving = null;
        lastModel = Content.of(model);
        model.retain();
      }
    } catch (IOException e) {
      close();
      throw DataFolder.writeFailure(e);
    } catch (Refusal refusal) {
      close();
      throw refusal;
    }
    store(requestId, current.submit);
  }

  private void store(long requestId, Wire.Submit submit) {
    if (lastModel == null) {
      throw new Refusal(
          ErrorCode.INVALID, "the submission has no model, and this connection has none to share");
    }
    CompletableFuture<Wire.Submitted> stored = jobs.submit(peer.caller(), submit, lastModel);
    room.acquireUninterruptibly();
    var unused =
        stored.whenComplete(
            (submitted, failure) -> {
              room.release();
              peer.send(
                  failure == null
                      ? Messages.frame(requestId).setSubmitted(submitted).build()
                      : BatchConversation.failure(requestId, failure));
            });
  }

  /** Drops the model that it holds, whole or not. */
  @Override
  public void close() {
    if (arriving != null) {
      arriving.model.close();
      arriving = null;
    }
    if (lastModel != null) {
      lastModel.bytes().close();
      lastModel = null;
    }
  }
}
