package coptcluster.server.network;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.handler.ssl.SslHandler;
import javax.net.ssl.SSLException;

/** Stands in front of TLS, and sees to it that whoever is turned away there learns why. */
final class TlsDetector extends ChannelDuplexHandler {
  /** The first byte of every TLS connection. */
  private static final int HANDSHAKE_RECORD = 0x16;

  private static final long LINGER_MILLIS = 1_000;

  private final SslHandler encryption;
  private boolean begun;

  TlsDetector(SslHandler encryption) {
    this.encryption = encryption;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf bytes = (ByteBuf) message;
    boolean plain = !begun && bytes.getByte(bytes.readerIndex()) != HANDSHAKE_RECORD;
    begun = true;
    if (plain) {
      bytes.release();
      context.pipeline().remove(this).remove(encryption);
      FrameHandler.refuse(
          context.channel(),
          new Refusal(
              ErrorCode.TLS,
              "this server takes only TLS, not plain text; set CaFile to the authority that signed its certificate"));
    } else if (hasFailed()) {
      bytes.release();
    } else {
      context.fireChannelRead(bytes);
    }
  }

  /**
   * A client may still be writing when its certificate is refused, and a reset would cost it the
   * alert.
   */
  @Override
  public void close(ChannelHandlerContext context, ChannelPromise promise) {
    Runnable close =
        () -> {
          var unused = context.close(promise);
        };
    if (hasFailed() && context.channel().isActive()) {
      var unused = context.executor().schedule(close, LINGER_MILLIS, MILLISECONDS);
    } else {
      close.run();
    }
  }

  private boolean hasFailed() {
    return encryption.handshakeFuture().cause() instanceof SSLException;
  }
}
