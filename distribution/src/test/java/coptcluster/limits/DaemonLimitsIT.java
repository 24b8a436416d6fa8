package coptcluster.limits;

import static coptcluster.kit.Refusals.assertRefused;
import static coptcluster.limits.Edges.assertLimit;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import coptcluster.batch.BatchFixtures;
import coptcluster.batch.Submission;
import coptcluster.kit.Program;
import coptcluster.kit.RawClient;
import coptcluster.kit.RunningSolve;
import coptcluster.kit.TestDaemon;
import coptcluster.link.Connector;
import coptcluster.model.Action;
import coptcluster.model.ErrorCode;
import coptcluster.model.Parameters;
import coptcluster.model.packed.MemoryPayload;
import coptcluster.model.run.Task;
import coptcluster.protocol.FrameStreams;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import coptcluster.run.RemoteModel;
import coptcluster.session.ClusterSession;
import coptcluster.testing.SampleProblems;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A daemon with a small heap is taken to its limits, while a neighbour keeps its session. */
class DaemonLimitsIT {
  private static final int MODEL_BYTES = 200 << 20;
  private static final Task SMALL = RunningSolve.task(SampleProblems.smallLp());

  @TempDir static Path folder;
  private static TestDaemon daemon;
  private static ClusterSession neighbour;
  private static String neighboursSession;

  private static TestDaemon start(String name, String... lines) {
    ProcessBuilder builder = TestDaemon.configure(folder.resolve(name), lines);
    builder
        .environment()
        .put("COPT_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Xmx96m -XX:+ExitOnOutOfMemoryError");
    return TestDaemon.start(folder.resolve(name), builder);
  }

  @BeforeAll
  static void start() {
    daemon = start("main", "NumToken = 20", "MaxModelMB = 200", "LeaseTime = 600");
    neighbour = daemon.open();
    neighboursSession = sessionThatSolves(neighbour);
  }

  private static String sessionThatSolves(ClusterSession session) {
    return RunningSolve.solveSmall(session).job().replaceAll("-\\d+$", "");
  }

  @AfterEach
  void theNeighbourIsServed() {
    assertThat(sessionThatSolves(neighbour)).isEqualTo(neighboursSession);
  }

  @AfterAll
  static void stop() {
    try (TestDaemon unused = daemon) {
      neighbour.close();
    }
  }

  private static RawClient inSession(TestDaemon at) throws IOException {
    RawClient client = RawClient.greeted(at.port(), Wire.Role.ROLE_CLIENT, "ann");
    assertThat(client.open(Wire.OpenSession.newBuilder()).hasSessionOpened()).isTrue();
    return client;
  }

  private static Wire.Frame accepted(Wire.Frame answer) {
    if (answer.hasFailure()) {
      throw Messages.fromWire(answer.getFailure());
    }
    return answer;
  }

  private static Wire.Frame.Builder hello(String user, String machine) {
    return Messages.frame(0)
        .setHello(
            Connector.hello(Wire.Role.ROLE_CLIENT).toBuilder().setUser(user).setMachine(machine));
  }

  private static Wire.Frame.Builder describe(String name) {
    return Messages.frame(2)
        .setDescribeParameter(Wire.DescribeParameter.newBuilder().setName(name));
  }

  private static Wire.Frame.Builder solve(Task task) {
    return Messages.frame(2)
        .setSolve(
            Wire.Solve.newBuilder().setRetryKey(1).setModelId(1).setOrder(Messages.toWire(task)));
  }

  private static Wire.Frame.Builder upload(long size, ByteString piece) {
    return Messages.frame(0)
        .setUpload(
            Wire.Upload.newBuilder()
                .setBlobId(1)
                .setSize(size)
                .addPieces(Wire.Piece.newBuilder().setData(piece)));
  }

  private static Task lpFile(byte[] content, String format) {
    return Task.of(Action.SOLVE, new MemoryPayload(ByteBuffer.wrap(content)), Parameters.NONE)
        .withFile(format, "model." + format);
  }

  /** Fills a frame up with field 2047, which no release knows. */
  private static Wire.Frame askPadded(RawClient client, Wire.Frame.Builder request, int size)
      throws IOException {
    byte[] frame = request.build().toByteArray();
    int padding = size - frame.length - 5;
    ByteBuffer bytes =
        ByteBuffer.allocate(4 + size).putInt(size).put(frame).putShort((short) 0xFA7F);
    bytes
        .put((byte) (padding | 0x80))
        .put((byte) (padding >> 7 | 0x80))
        .put((byte) (padding >> 14));
    client.sendBytes(bytes.array());
    return accepted(client.next(answer -> !answer.hasHeartbeat()));
  }

  @Test
  void frames() throws IOException {
    assertLimit(
        4_096,
        "limit of 4096",
        size -> {
          try (RawClient client = new RawClient(daemon.port())) {
            askPadded(client, hello("ann", "laptop"), size);
          }
        });
    // BadInputIT has the other side: there the daemon hangs up before the frame has been sent.
    try (RawClient client = inSession(daemon)) {
      assertThat(askPadded(client, describe("Threads"), 1 << 20).hasParameterDescription())
          .isTrue();
    }
  }

  @Test
  void names() throws IOException {
    for (boolean user : List.of(true, false)) {
      assertLimit(
          255,
          "255 characters",
          size -> {
            String name = "长".repeat(size);
            try (RawClient client = new RawClient(daemon.port())) {
              accepted(client.ask(user ? hello(name, "laptop") : hello("ann", name)));
            }
          });
    }
    try (RawClient client = inSession(daemon)) {
      assertLimit(255, "255", size -> accepted(client.ask(describe("p".repeat(size)))));
    }
    assertLimit(1_024, "1024", size -> submit("n".repeat(size), "", SMALL));
    assertLimit(255, "255", size -> submit("job", "s".repeat(size), SMALL));
  }

  @Test
  void aBatchJobsSettings() {
    byte[] model = "Minimize\n x\nEnd\n".getBytes(UTF_8);
    submit("job", "", lpFile(model, "lp").withFile("lp", "f".repeat(16_384 - 200)));
    assertRefused(
            ErrorCode.LIMIT_EXCEEDED,
            () -> submit("job", "", lpFile(model, "lp").withFile("lp", "f".repeat(16_384))))
        .hasMessageContaining("16384 bytes");
  }

  private static void submit(String name, String sweep, Task task) {
    BatchFixtures.submit(
        BatchFixtures.client(daemon),
        List.of(new Submission(UUID.randomUUID().toString(), name, sweep, task)));
  }

  @Test
  void aModelOfTwiceTheHeapShowsAsUploadingAndIsSolved() throws IOException {
    String end = "\nMaximize\n 3 x\nSubject To\n x <= 7\nEnd\n";
    ByteString remark = ByteString.copyFromUtf8("\\".repeat(Protocol.CHUNK_BYTES - 1) + "\n");
    Task task = lpFile(new byte[0], "lp");
    try (RawClient client = inSession(daemon)) {
      client.send(upload(MODEL_BYTES + 1, remark));
      assertThat(client.ask(solve(task)).getFailure().getMessage()).contains("MaxModelMB");
    }
    try (RawClient client = inSession(daemon)) {
      for (int left = MODEL_BYTES; left > remark.size(); left -= remark.size()) {
        client.send(upload(MODEL_BYTES, remark));
      }
      Program.eventually("the upload", () -> daemon.states().contains("uploading"));
      theNeighbourIsServed();
      client.send(
          upload(MODEL_BYTES, remark.substring(end.length()).concat(ByteString.copyFromUtf8(end))));
      accepted(client.ask(solve(task)));

      assertThat(lastEvent(client).getResult().getFigures().getObjective()).isEqualTo(21);
      assertThat(daemon.states()).doesNotContain("uploading");
    }
  }

  private static Wire.JobEvent lastEvent(RawClient client) throws IOException {
    return client
        .next(frame -> frame.getJobEvent().hasResult() || frame.getJobEvent().hasFailure())
        .getJobEvent();
  }

  @Test
  void aGzipFileThatInflatesToGigabytesFailsAlone() throws IOException {
    ByteArrayOutputStream member = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(member)) {
      out.write(" ".repeat(16 << 20).getBytes(UTF_8));
    }
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    for (int count = 0; count < 512; count++) {
      member.writeTo(file);
    }
    try (ClusterSession session = daemon.open()) {
      RunningSolve solve =
          RunningSolve.start(new RemoteModel(session), lpFile(file.toByteArray(), "lp.gz"));
      assertRefused(ErrorCode.LIMIT_EXCEEDED, solve::result).hasMessageContaining("400 times");
      RunningSolve.solveSmall(session);
    }
  }

  @Test
  void aClientThatStopsReadingIsClosedOnceItsAnswersPileUp() throws IOException {
    ByteArrayOutputStream questions = new ByteArrayOutputStream();
    for (int count = 0; count < 1_000; count++) {
      FrameStreams.write(new DataOutputStream(questions), describe("MipStartNodeLimit").build());
    }
    Task wide = RunningSolve.task(SampleProblems.wideLp(50_000));
    try (RawClient deaf = inSession(daemon)) {
      deaf.upload(1, wide.model());
      String job = deaf.ask(solve(wide)).getJobStarted().getJobId();
      daemon.awaitLog("job " + job + " of .* ended OPTIMAL");
      theNeighbourIsServed();

      assertThatThrownBy(
              () -> {
                for (int round = 0; round < 2_000; round++) {
                  deaf.sendBytes(questions.toByteArray());
                }
              })
          .isInstanceOf(IOException.class);
    }
  }

  @Test
  void aFloodOfConnectionsIsTurnedAwayAndSessionsGoOn() throws IOException {
    List<RawClient> flood = new ArrayList<>();
    try (TestDaemon full = start("full", "MaxConnections = 300", "LeaseTime = 600");
        ClusterSession session = full.open()) {
      String before = sessionThatSolves(session);
      try {
        for (int count = 1; count < 300; count++) {
          flood.add(RawClient.greeted(full.port(), Wire.Role.ROLE_CLIENT, "ann"));
        }
        for (int count = 0; count < 500; count++) {
          try (RawClient late = new RawClient(full.port())) {
            assertThat(late.next(Wire.Frame::hasFailure).getFailure().getMessage())
                .contains("limit of 300 connections");
          }
          if (count % 100 == 0) {
            assertThat(sessionThatSolves(session)).isEqualTo(before);
          }
        }
      } finally {
        for (RawClient client : flood) {
          client.close();
        }
      }
      full.open("WaitTime=60").close();
    }
  }

  @Test
  void aThousandResultsWaitForAbsentClients() throws IOException {
    // With no memory a job ends at once, and needs no worker.
    Task task = SMALL.withParameters(Parameters.NONE.with(Parameters.MEM_LIMIT, 0));
    List<String> jobs = new ArrayList<>();
    try (TestDaemon node = start("absent", "NumToken = 1000")) {
      while (jobs.size() <= 1_000) {
        try (RawClient client = inSession(node)) {
          client.upload(1, task.model());
          jobs.add(client.ask(solve(task)).getJobStarted().getJobId());
          lastEvent(client);
        }
        if (jobs.size() == 1) {
          node.awaitInfo("activeClients", 0); // So that it is the oldest.
        }
      }
      Program.eventually("the oldest to go", () -> !isKept(node, jobs.get(0)));
      for (String job : jobs.subList(1, jobs.size())) {
        assertThat(isKept(node, job)).as(job).isTrue();
      }
    }
  }

  private static boolean isKept(TestDaemon node, String job) throws IOException {
    try (RawClient client = RawClient.greeted(node.port(), Wire.Role.ROLE_CLIENT, "ann")) {
      return client
          .ask(Messages.frame(1).setAttach(Wire.Attach.newBuilder().setJobId(job)))
          .hasJobStarted();
    }
  }

  @Test
  void aNewPassword() {
    String longest = "p".repeat(1_000);
    assertRefused(ErrorCode.INVALID, () -> daemon.command("setpasswd", longest + "p"))
        .hasMessageContaining("1000 characters");
    daemon.command("setpasswd", longest);
    daemon.command(daemon.settings("Passwd=" + longest).credentials(), "setpasswd", "");
  }
}
