package coptcluster.server.network;

import com.google.protobuf.InvalidProtocolBufferException;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.DeflatedFrames;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageCodec;
import java.util.List;

/** Length-prefixed frames. A length over the limit is refused before any of its bytes is kept. */
public final class FrameCodec extends ByteToMessageCodec<Wire.Frame> {
  private int maxBytes = Protocol.MAX_HANDSHAKE_FRAME_BYTES;
  private boolean takesDeflated;
  private boolean broken;

  /** Lifts the limit that holds until the handshake is done. */
  public void allowFullFrames() {
    maxBytes = Protocol.MAX_FRAME_BYTES;
  }

  /** From now on a compressed frame is passed on as {@link Deflated}. */
  void allowDeflatedFrames() {
    takesDeflated = true;
  }

  static ByteBuf encodeDeflated(byte[] packed) {
    return Unpooled.buffer(Protocol.LENGTH_BYTES + packed.length)
        .writeInt(DeflatedFrames.FLAG | packed.length)
        .writeBytes(packed);
  }

  @Override
  protected void encode(ChannelHandlerContext context, Wire.Frame frame, ByteBuf output) {
    byte[] bytes = frame.toByteArray();
    output
        .ensureWritable(Protocol.LENGTH_BYTES + bytes.length)
        .writeInt(bytes.length)
        .writeBytes(bytes);
  }

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf input, List<Object> frames) {
    if (broken) {
      input.skipBytes(input.readableBytes());
    }
    if (input.readableBytes() < Protocol.LENGTH_BYTES) {
      return;
    }
    int header = input.getInt(input.readerIndex());
    boolean deflated = takesDeflated && (header & DeflatedFrames.FLAG) != 0;
    long length = Integer.toUnsignedLong(deflated ? header & ~DeflatedFrames.FLAG : header);
    if (length > maxBytes) {
      throw refuse("a frame of " + length + " bytes is over the limit of " + maxBytes);
    } else if (input.readableBytes() >= Protocol.LENGTH_BYTES + length) {
      byte[] bytes = new byte[(int) length];
      input.skipBytes(Protocol.LENGTH_BYTES).readBytes(bytes);
      if (length > input.readableBytes() && input.refCnt() == 1) {
        // Or an upload would have the buffer grow, and be copied whole, again and again.
        input.discardReadBytes();
      }
      try {
        frames.add(deflated ? new Deflated(bytes) : Wire.Frame.parseFrom(bytes));
      } catch (InvalidProtocolBufferException e) {
        throw refuse("a frame is malformed");
      }
    }
  }

  private Refusal refuse(String fault) {
    broken = true;
    return new Refusal(
        ErrorCode.PROTOCOL,
        fault + "; this port speaks only the protocol of this cluster's own clients");
  }
}
