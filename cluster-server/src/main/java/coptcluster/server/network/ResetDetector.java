package coptcluster.server.network;

import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import org.jspecify.annotations.Nullable;

/**
 * Passes {@link Disconnect#RESET} down the pipeline as an event. The system reports a reset just
 * once, so after a failed write the read sees an ordinary end. This stands next to the socket,
 * since TLS hides some of these failures and adds others.
 */
final class ResetDetector extends ChannelDuplexHandler {
  private static final ChannelFutureListener CHECK_WRITE =
      write -> check(write.channel(), write.cause());

  @Override
  public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
    var unused = context.write(message, promise.unvoid().addListener(CHECK_WRITE));
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    check(context.channel(), cause);
    context.fireExceptionCaught(cause);
  }

  private static void check(Channel channel, @Nullable Throwable failure) {
    if (failure instanceof IOException && !(failure instanceof ClosedChannelException)) {
      channel.pipeline().fireUserEventTriggered(Disconnect.RESET);
    }
  }
}
