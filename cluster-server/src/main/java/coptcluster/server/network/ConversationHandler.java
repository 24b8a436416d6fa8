package coptcluster.server.network;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.ssl.SslCloseCompletionEvent;
import io.netty.handler.timeout.IdleState;
import io.netty.handler.timeout.IdleStateEvent;
import io.netty.handler.timeout.IdleStateHandler;
import org.jspecify.annotations.Nullable;

/** Carries a {@link Conversation}, and keeps its connection alive or finds it dead. */
public final class ConversationHandler extends FrameHandler {
  /** So that a few heartbeats may be late before a connection counts as silent. */
  static final int HEARTBEATS_PER_LEASE = 6;

  private final Peer peer;
  private final Conversation conversation;
  private @Nullable Disconnect disconnect;

  ConversationHandler(Peer peer, Conversation conversation) {
    this.peer = peer;
    this.conversation = conversation;
  }

  /** Puts a conversation in the place of the handler that made the handshake. */
  public static void takeOver(
      ChannelHandlerContext handshake, Wire.Welcome terms, Peer peer, Conversation conversation) {
    ChannelPipeline pipeline = handshake.pipeline();
    pipeline.get(FrameCodec.class).allowFullFrames();
    // First in line, so that the bytes of a frame that is still arriving count as a sign of life.
    pipeline.addFirst(
        new IdleStateHandler(
            terms.getSilenceMillis(), terms.getHeartbeatMillis(), 0, MILLISECONDS));
    pipeline.addFirst(new ResetDetector());
    pipeline.replace(
        handshake.handler(), "conversation", new ConversationHandler(peer, conversation));
  }

  @Override
  protected void onFrame(ChannelHandlerContext context, Wire.Frame frame) {
    try {
      if (!frame.hasHeartbeat()) {
        conversation.onFrame(frame);
      }
    } catch (Refusal refusal) {
      if (frame.getRequestId() == 0 || refusal.code() == ErrorCode.PROTOCOL) {
        throw refusal;
      }
      peer.send(Messages.failure(frame.getRequestId(), refusal));
    }
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof IdleStateEvent idle) {
      onIdle(context, idle);
    } else if (event instanceof Disconnect how) {
      note(how);
    } else if (event instanceof SslCloseCompletionEvent farewell && farewell.isSuccess()) {
      note(Disconnect.CLOSED);
    }
  }

  /** The first sign counts, since a connection that is being closed may yet be reset. */
  private void note(Disconnect how) {
    disconnect = requireNonNullElse(disconnect, how);
  }

  private void onIdle(ChannelHandlerContext context, IdleStateEvent idle) {
    if (idle.state() == IdleState.WRITER_IDLE && peer.isWritable()) {
      peer.send(Messages.HEARTBEAT);
    } else if (idle.state() == IdleState.READER_IDLE && context.channel().config().isAutoRead()) {
      note(Disconnect.SILENT);
      peer.close();
    }
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    if (peer.isWritable()) {
      conversation.onWritable();
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    conversation.onClosed(requireNonNullElse(disconnect, Disconnect.CLOSED));
  }
}
