package coptcluster.daemon;

import static coptcluster.kit.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import coptcluster.kit.RawClient;
import coptcluster.kit.RunningSolve;
import coptcluster.kit.TestDaemon;
import coptcluster.model.Action;
import coptcluster.model.ErrorCode;
import coptcluster.model.Parameters;
import coptcluster.model.Problem;
import coptcluster.model.packed.MemoryPayload;
import coptcluster.model.run.Task;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import coptcluster.run.JobResult;
import coptcluster.run.RemoteModel;
import coptcluster.session.ClusterSession;
import coptcluster.testing.SampleProblems;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each test misbehaves while another client's solve runs, which must come to no harm. */
class BadInputIT {
  @TempDir static Path folder;
  private static TestDaemon daemon;
  private static ClusterSession neighbour;
  private static RunningSolve neighboursSolve;

  @BeforeAll
  static void start() {
    daemon = TestDaemon.start(folder, "NumToken = 20", "MaxModelMB = 1");
    neighbour = daemon.open();
    neighboursSolve = RunningSolve.endless(neighbour);
  }

  @AfterEach
  void theNeighbourSolvesOn() {
    assertThat(neighboursSolve.hasEnded()).isFalse();
  }

  @AfterAll
  static void stop() {
    try (TestDaemon unused = daemon) {
      assertThat(neighboursSolve.interrupt().stoppedBy()).isEqualTo("client");
      neighbour.close();
    }
  }

  @Test
  void randomBytesAreRefused() throws IOException {
    Random random = new Random(7);
    for (int round = 0; round < 20; round++) {
      byte[] noise = new byte[500];
      random.nextBytes(noise);
      if (round % 2 == 0) {
        ByteBuffer.wrap(noise).putInt(noise.length - 4); // A plausible length.
      }
      try (RawClient client = new RawClient(daemon.port())) {
        client.sendBytes(noise);
        assertThat(client.next(Wire.Frame::hasFailure).getFailure().getCode())
            .isEqualTo(ErrorCode.PROTOCOL.number());
      }
    }
  }

  @Test
  void anOversizedFrameIsRefusedAtItsLength() throws IOException {
    try (RawClient client = RawClient.greeted(daemon.port(), Wire.Role.ROLE_CLIENT, "ann")) {
      client.sendBytes(ByteBuffer.allocate(4).putInt(Protocol.MAX_FRAME_BYTES + 1).array());
      assertThat(client.awaitDismissal().getMessage())
          .contains("over the limit of " + Protocol.MAX_FRAME_BYTES);
    }
  }

  @Test
  void aSilentConnectionIsDropped() throws IOException {
    try (RawClient client = new RawClient(daemon.port())) {
      assertThat(client.awaitDismissal().getMessage()).contains("within", "seconds");
    }
  }

  @Test
  void anotherProtocolVersionIsNamed() throws IOException {
    try (RawClient client = new RawClient(daemon.port())) {
      Wire.Frame answer =
          client.ask(
              Messages.frame(0)
                  .setHello(
                      Wire.Hello.newBuilder()
                          .setOldestVersion(7)
                          .setNewestVersion(9)
                          .setRole(Wire.Role.ROLE_CLIENT)));
      assertThat(answer.getFailure().getMessage()).contains("protocol version 1", "7 to 9");
    }
  }

  @Test
  void badArraysFailTheirJobAndTheSessionGoesOn() {
    try (ClusterSession session = daemon.open()) {
      Problem badIndex = SampleProblems.smallLp();
      badIndex.matrix().indices().put(0, 1_000_000);
      Problem notANumber = SampleProblems.smallLp();
      notANumber.matrix().values().put(0, Double.NaN);
      Task noBundle =
          Task.of(Action.SOLVE, new MemoryPayload(ByteBuffer.allocate(64)), Parameters.NONE);

      assertRefused(
              ErrorCode.INVALID,
              RunningSolve.start(new RemoteModel(session), RunningSolve.task(badIndex))::result)
          .hasMessageContaining("1000000");
      assertRefused(
              ErrorCode.INVALID,
              RunningSolve.start(new RemoteModel(session), RunningSolve.task(notANumber))::result)
          .hasMessageContaining("NaN");
      assertRefused(
          ErrorCode.INVALID, RunningSolve.start(new RemoteModel(session), noBundle)::result);
      RunningSolve.solveSmall(session);
    }
  }

  @Test
  void aModelOverTheLimitIsRefusedAndOneUnderItIsSolved() {
    try (ClusterSession session = daemon.open()) {
      Task large = RunningSolve.task(SampleProblems.wideLp(60_000));
      assertRefused(
              ErrorCode.LIMIT_EXCEEDED, RunningSolve.start(new RemoteModel(session), large)::result)
          .hasMessageContaining("MaxModelMB");

      JobResult result =
          RunningSolve.start(
                  new RemoteModel(session), RunningSolve.task(SampleProblems.wideLp(12_000)))
              .result();
      assertThat(result.summary().figures().objective()).isCloseTo(12_000, within(1e-6));
    }
  }

  @Test
  void anUploadCannotCopyFromOutsideItsBase() throws IOException {
    try (RawClient client = RawClient.greeted(daemon.port(), Wire.Role.ROLE_CLIENT, "ann")) {
      client.open(Wire.OpenSession.newBuilder());
      client.upload(1, new MemoryPayload(ByteBuffer.allocate(16)));
      client.send(
          Messages.frame(0)
              .setUpload(
                  Wire.Upload.newBuilder()
                      .setBlobId(2)
                      .setBaseId(1)
                      .setSize(16)
                      .addPieces(Wire.Piece.newBuilder().setCopyOffset(8).setCopyLength(16))));

      Wire.Frame answer =
          client.ask(
              Messages.frame(2).setSolve(Wire.Solve.newBuilder().setRetryKey(1).setModelId(2)));

      assertThat(answer.getFailure().getMessage()).contains("copies a range");
    }
  }

  @Test
  void aRepeatedRetryKeyRunsNoSecondJob() throws IOException {
    try (RawClient client = RawClient.greeted(daemon.port(), Wire.Role.ROLE_CLIENT, "ann")) {
      client.open(Wire.OpenSession.newBuilder());
      client.upload(1, RunningSolve.task(SampleProblems.smallLp()).model());
      List<String> jobs = new ArrayList<>();
      for (long key : new long[] {5, 5, 6}) {
        jobs.add(
            client
                .ask(
                    Messages.frame(2)
                        .setSolve(Wire.Solve.newBuilder().setRetryKey(key).setModelId(1)))
                .getJobStarted()
                .getJobId());
        client.next(frame -> frame.getJobEvent().hasResult());
      }

      assertThat(jobs.get(1)).isEqualTo(jobs.get(0)).isNotEqualTo(jobs.get(2));
      assertThat(
              client
                  .ask(
                      Messages.frame(2)
                          .setSolve(Wire.Solve.newBuilder().setRetryKey(5).setModelId(1)))
                  .getFailure()
                  .getMessage())
          .contains("not new");
    }
  }
}
