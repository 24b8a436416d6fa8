package coptcluster.server.tree;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import coptcluster.fuzz.Seeds;
import coptcluster.kit.RunningSolve;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Bundle;
import coptcluster.protocol.FrameStreams;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.server.admission.SessionRequests;
import coptcluster.server.network.FrameCodec;
import coptcluster.server.scheduling.Request;
import coptcluster.server.scheduling.TreeMessage;
import coptcluster.server.scheduling.Who;
import coptcluster.testing.SampleProblems;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.DecoderException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The daemon and the client cut any bytes into the same frames, and what is in a frame is decoded
 * or refused. No frame is carried out. It lies in this package to reach the nodes' messages.
 */
class FrameFuzzTest {
  private static final Who ANN = new Who("127.0.0.1", "ann", "laptop");

  static List<byte[]> streams() throws IOException {
    Wire.OpenSession.Builder open =
        Wire.OpenSession.newBuilder()
            .setEngine("copt:8")
            .addAvoid("node:1")
            .addResources(Wire.ResourceCount.newBuilder().setName("gpu").setCount(1));
    Request request = SessionRequests.fromWire("id", ANN, open.build());
    Wire.JobOrder order = Messages.toWire(RunningSolve.task(SampleProblems.smallLp()));
    TreeWire.StatusMessage.Builder status =
        TreeWire.StatusMessage.newBuilder().setId("node").addEngines("highs:1.12.0");
    return List.of(
        stream(
            Messages.frame(1).setOpenSession(open),
            Messages.frame(2).setSolve(Wire.Solve.newBuilder().setOrder(order))),
        stream(
            Messages.frame(2)
                .setJobEvent(
                    Wire.JobEvent.newBuilder()
                        .setResult(Wire.JobSummary.newBuilder().setStatus(1).addWarnings("w")))),
        stream(
            node(
                TreeCodec.toFrame(
                    new TreeMessage.Up(
                        List.of("child"), new TreeMessage.Enqueue(request, 5, true)))),
            node(
                TreeWire.NodeFrame.newBuilder()
                    .setRouted(TreeWire.Routed.newBuilder().setReport(status))
                    .build())));
  }

  private static Wire.Frame.Builder node(TreeWire.NodeFrame message) {
    return Messages.frame(0).setNode(message.toByteString());
  }

  private static byte[] stream(Wire.Frame.Builder... frames) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (Wire.Frame.Builder frame : frames) {
      FrameStreams.write(new DataOutputStream(bytes), frame.build());
    }
    return bytes.toByteArray();
  }

  @MethodSource("streams")
  @FuzzTest(maxDuration = Seeds.DURATION)
  void frames(byte[] bytes) {
    List<Wire.Frame> frames = asTheClientReads(bytes);
    assertThat(asTheDaemonReads(bytes))
        .map(Wire.Frame::toByteString)
        .isEqualTo(frames.stream().map(Wire.Frame::toByteString).toList());
    for (Wire.Frame frame : frames) {
      try {
        decode(frame);
      } catch (Refusal refusal) {
        assertThat(refusal.code()).isNotEqualTo(ErrorCode.INTERNAL);
      }
    }
  }

  private static List<Wire.Frame> asTheClientReads(byte[] bytes) {
    List<Wire.Frame> frames = new ArrayList<>();
    DataInputStream stream = new DataInputStream(new ByteArrayInputStream(bytes));
    try {
      while (true) {
        frames.add(Wire.Frame.parseFrom(FrameStreams.read(stream)));
      }
    } catch (IOException end) {
      return frames;
    }
  }

  private static List<Wire.Frame> asTheDaemonReads(byte[] bytes) {
    FrameCodec codec = new FrameCodec();
    codec.allowFullFrames();
    EmbeddedChannel channel = new EmbeddedChannel(codec);
    int packet = 1 + bytes.length % 37;
    try {
      for (int at = 0; at < bytes.length; at += packet) {
        channel.writeInbound(
            Unpooled.wrappedBuffer(bytes, at, Math.min(packet, bytes.length - at)));
      }
    } catch (DecoderException e) {
      assertThat(e).hasCauseInstanceOf(Refusal.class);
    }
    List<Wire.Frame> frames =
        channel.inboundMessages().stream().map(Wire.Frame.class::cast).toList();
    channel.finishAndReleaseAll();
    return frames;
  }

  private static void decode(Wire.Frame frame) {
    switch (frame.getBodyCase()) {
      case OPEN_SESSION -> {
        // The tree passes on all of a request but its LSF job.
        Wire.OpenSession open = frame.getOpenSession().toBuilder().clearLsfJob().build();
        Request request = SessionRequests.fromWire("id", ANN, open);
        assertThat(StatusCodec.fromWire("id", StatusCodec.toWire(request))).isEqualTo(request);
      }
      case SOLVE -> Messages.fromWire(frame.getSolve().getOrder(), Bundle.EMPTY, null);
      case JOB_EVENT -> Messages.fromWire(frame.getJobEvent().getResult());
      case NODE -> {
        // A node passes these on, and the next must read what it read.
        TreeWire.Routed routed = TreeCodec.unwrap(frame).getRouted();
        TreeCodec.up(routed)
            .ifPresent(
                up -> assertThat(TreeCodec.up(TreeCodec.toFrame(up).getRouted())).contains(up));
        TreeCodec.down(routed)
            .ifPresent(
                down ->
                    assertThat(TreeCodec.down(TreeCodec.toFrame(down).getRouted())).contains(down));
      }
      default -> {}
    }
  }
}
