package coptcluster.run;

import com.google.protobuf.ByteString;
import coptcluster.link.ServerLink;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Bundle;
import coptcluster.model.packed.BundleDifference;
import coptcluster.model.packed.Payload;
import coptcluster.model.run.StopSignal;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import java.io.IOException;
import java.util.List;

/** Sends one blob, as ranges of a blob that the server has and as new bytes. */
final class Uploader {
  /** What a piece costs in a frame, beyond its data, at most. */
  private static final int PIECE_BYTES = 32;

  private final ServerLink link;
  private final Payload payload;
  private final Wire.Upload header;
  private Wire.Upload.Builder frame;
  private int frameBytes;

  private Uploader(ServerLink link, Payload payload, long blobId, long baseId) {
    this.link = link;
    this.payload = payload;
    header =
        Wire.Upload.newBuilder()
            .setBlobId(blobId)
            .setSize(payload.size())
            .setBaseId(baseId)
            .build();
    frame = header.toBuilder();
  }

  /** False if it was stopped before the end. */
  static boolean send(
      ServerLink link, long blobId, Payload payload, HeldBlobs base, StopSignal stop)
      throws IOException {
    if (payload instanceof Bundle bundle
        && base.model() != null
        && payload.size() > BundleDifference.BLOCK_BYTES) {
      return new Uploader(link, payload, blobId, base.modelId())
          .send(BundleDifference.between(base.model(), bundle), stop);
    }
    return new Uploader(link, payload, blobId, 0)
        .send(List.of(new BundleDifference.Span(0, 0, payload.size())), stop);
  }

  private boolean send(List<BundleDifference.Span> spans, StopSignal stop) throws IOException {
    long offset = 0;
    for (BundleDifference.Span span : spans) {
      Wire.Piece.Builder piece =
          Wire.Piece.newBuilder().setCopyOffset(span.copyOffset()).setCopyLength(span.copyLength());
      offset += span.copyLength();
      long end = offset + span.newLength();
      do {
        if (frameBytes >= Protocol.CHUNK_BYTES) {
          if (stop.isRaised()) {
            return false;
          }
          flush();
        }
        int length = (int) Math.min(end - offset, Protocol.CHUNK_BYTES);
        frame.addPieces(piece.setData(read(offset, length)));
        frameBytes += length + PIECE_BYTES;
        offset += length;
        piece = Wire.Piece.newBuilder();
      } while (offset < end);
    }
    flush();
    return true;
  }

  private ByteString read(long offset, int length) {
    try {
      return Messages.bytes(payload, offset, length);
    } catch (IOException e) {
      // Not to be taken for a lost link, which would be retried.
      throw new Refusal(ErrorCode.FILE, "cannot read the model: " + e.getMessage(), e);
    }
  }

  private void flush() throws IOException {
    link.enqueue(Messages.frame(0).setUpload(frame));
    frame = header.toBuilder();
    frameBytes = 0;
  }
}
