package coptcluster.server.network;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.protobuf.InvalidProtocolBufferException;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.DeflatedFrames;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.net.ProtocolException;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Inflates frames no faster than they are dealt with. One read from the socket can hold a thousand
 * times its size, so frames wait here as they came, and nothing more is read while any does.
 */
final class FrameInflater extends ChannelInboundHandlerAdapter {
  /** After inflating so much, the event loop's other connections get their turn. */
  private static final int BYTES_PER_TURN = 4 * Protocol.CHUNK_BYTES;

  private final Queue<Object> waiting = new ArrayDeque<>();
  private volatile @Nullable ChannelHandlerContext place;
  private volatile boolean wanted = true;
  private int bytesThisTurn;
  private boolean ended;

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    place = context;
  }

  /**
   * Whether the conversation takes frames. Any thread may say so, and then has {@link #pass} run.
   */
  void setWanted(boolean reading) {
    wanted = reading;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object frame) {
    if (!ended) {
      waiting.add(frame);
      pass();
    }
  }

  /** Passes on what may go now. It runs on the event loop. */
  void pass() {
    ChannelHandlerContext context = requireNonNull(place);
    while (!waiting.isEmpty()
        && (waiting.peek() instanceof Wire.Frame || (wanted && bytesThisTurn < BYTES_PER_TURN))) {
      Object next = waiting.remove();
      try {
        context.fireChannelRead(next instanceof Deflated packed ? inflate(context, packed) : next);
      } catch (ProtocolException e) {
        refuse(context, String.valueOf(e.getMessage()));
      } catch (InvalidProtocolBufferException e) {
        refuse(context, "a compressed frame is malformed");
      }
    }
    context.channel().config().setAutoRead(wanted && waiting.isEmpty());
  }

  private Wire.Frame inflate(ChannelHandlerContext context, Deflated packed)
      throws ProtocolException, InvalidProtocolBufferException {
    byte[] plain = DeflatedFrames.inflate(packed.bytes());
    bytesThisTurn += Math.max(plain.length, DeflatedFrames.MIN_BYTES);
    if (bytesThisTurn >= BYTES_PER_TURN) {
      // Unlike a task that is simply queued, a scheduled one lets the loop serve its sockets first.
      var unused = context.executor().schedule(this::nextTurn, 0, MILLISECONDS);
    }
    return Wire.Frame.parseFrom(plain);
  }

  private void nextTurn() {
    bytesThisTurn = 0;
    pass();
  }

  private void refuse(ChannelHandlerContext context, String fault) {
    end();
    context.fireExceptionCaught(new Refusal(ErrorCode.PROTOCOL, fault));
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    end();
    context.fireChannelInactive();
  }

  private void end() {
    ended = true;
    waiting.clear();
  }
}
