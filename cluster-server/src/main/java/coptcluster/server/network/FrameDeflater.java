package coptcluster.server.network;

import coptcluster.protocol.CompressionPolicy;
import coptcluster.protocol.DeflatedFrames;
import coptcluster.protocol.Wire;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;

/**
 * Compresses frames while the link is seen to be slow. That takes milliseconds, so it is done off
 * the event loop, one frame at a time. Meanwhile the channel is not writable, and later frames
 * wait.
 */
final class FrameDeflater extends ChannelOutboundHandlerAdapter {
  /** Beyond this, frames go out plain, where {@link Peer} counts them against its limit. */
  private static final int MAX_WAITING = 16;

  /** Which of Netty's flags for writability is this handler's. */
  private static final int WRITABILITY_FLAG = 2;

  private record Write(Object message, ChannelPromise promise) {}

  private record Attempt(Optional<byte[]> packed, long nanos) {}

  private final CompressionPolicy policy = new CompressionPolicy();
  private final Queue<Write> waiting = new ArrayDeque<>();
  private final Executor compressors;
  private final LongSupplier nanos;
  private boolean compressing;
  private int untaken;
  private long waitingSince;

  FrameDeflater(Executor compressors, LongSupplier nanos) {
    this.compressors = compressors;
    this.nanos = nanos;
  }

  @Override
  public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
    waiting.add(new Write(message, promise.unvoid()));
    pass(context);
  }

  private void pass(ChannelHandlerContext context) {
    while (!compressing && !waiting.isEmpty()) {
      Write next = waiting.remove();
      if (!(next.message instanceof Wire.Frame frame && DeflatedFrames.suits(frame))) {
        var unused = context.write(next.message, next.promise);
      } else if (waiting.size() < MAX_WAITING && policy.triesNext()) {
        compress(context, frame, next.promise);
      } else {
        writeTimed(context, frame, frame.getSerializedSize(), next.promise);
      }
    }
  }

  private void compress(ChannelHandlerContext context, Wire.Frame frame, ChannelPromise promise) {
    setCompressing(context, true);
    var unused =
        CompletableFuture.supplyAsync(() -> attempt(frame), compressors)
            // Even with no memory for zlib the frame must go out, or all behind it would wait.
            .exceptionally(failure -> new Attempt(Optional.empty(), 0))
            .thenAcceptAsync(done -> finish(context, frame, done, promise), context.executor());
  }

  private Attempt attempt(Wire.Frame frame) {
    long began = nanos.getAsLong();
    Optional<byte[]> packed = DeflatedFrames.deflate(frame);
    return new Attempt(packed, nanos.getAsLong() - began);
  }

  private void finish(
      ChannelHandlerContext context, Wire.Frame frame, Attempt attempt, ChannelPromise promise) {
    policy.tried(attempt.nanos, attempt.packed.isPresent());
    if (attempt.packed.isPresent()) {
      ByteBuf framed = FrameCodec.encodeDeflated(attempt.packed.get());
      writeTimed(context, framed, framed.readableBytes(), promise);
    } else {
      writeTimed(context, frame, frame.getSerializedSize(), promise);
    }
    setCompressing(context, false);
    pass(context);
    context.flush();
  }

  private void setCompressing(ChannelHandlerContext context, boolean busy) {
    compressing = busy;
    ChannelOutboundBuffer unsent = context.channel().unsafe().outboundBuffer();
    if (unsent != null) {
      unsent.setUserDefinedWritability(WRITABILITY_FLAG, !busy);
    }
  }

  /** Several writes may wait at once, and each moment of that counts only once. */
  private void writeTimed(
      ChannelHandlerContext context, Object message, int bytes, ChannelPromise promise) {
    if (untaken++ == 0) {
      waitingSince = nanos.getAsLong();
    }
    var unused = context.write(message, promise.addListener(write -> taken(bytes)));
  }

  private void taken(int bytes) {
    long now = nanos.getAsLong();
    policy.sent(bytes, now - waitingSince);
    waitingSince = now;
    untaken--;
  }
}
