package coptcluster.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import coptcluster.fake.FakeClock;
import coptcluster.fake.FakeLink;
import coptcluster.fake.Script;
import coptcluster.link.ServerLink;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.model.packed.Section;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.settings.ClientSettings;
import coptcluster.settings.Notice;
import coptcluster.settings.ServerAddress;
import java.io.IOException;
import java.net.ConnectException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Requests about batch jobs, over fake links to a fake home. */
@Timeout(120)
class BatchClientTest {
  private static final int JOBS = 2_500;
  private static final ByteString SOLUTION = Messages.chunk(Script.solution(7), 0);

  private final FakeClock clock = new FakeClock();
  private final BatchClient client =
      new BatchClient(
          ClientSettings.of(Map.of("Cluster", "root:1"), notice -> {}),
          credentials -> this::dial,
          clock,
          notice -> {});
  private FakeLink.Path path = FakeLink.Path.CLEAR;
  private long downUntil;
  private boolean resumes = true;

  private static String id(int number) {
    return "abcdefgh-1-b" + number;
  }

  private boolean isDown() {
    return clock.millis() < downUntil;
  }

  private ServerLink dial(ServerAddress address, Consumer<Notice> notices) throws IOException {
    if (address.host().equals("root")) {
      return new FakeLink(FakeLink.Path.CLEAR, this::serveAsRoot);
    } else if (isDown()) {
      throw new ConnectException("Connection refused");
    }
    return new FakeLink((link, frame) -> path.cuts(link, frame), this::serveAsHome);
  }

  /** While the home is away, the root has no such sweep. */
  private void serveAsRoot(FakeLink link, Wire.Frame frame) {
    long id = frame.getRequestId();
    if (!isDown()) {
      link.answer(Messages.frame(id).setRedirect(Wire.Redirect.newBuilder().setAddress("home:1")));
    } else if (frame.hasListJobs()) {
      link.answer(Messages.done(id).toBuilder());
    } else {
      link.answer(Messages.failure(id, new Refusal(ErrorCode.UNREACHABLE, "away")).toBuilder());
    }
  }

  private void serveAsHome(FakeLink link, Wire.Frame frame) {
    long id = frame.getRequestId();
    if (frame.hasFetchSolution()) {
      int from = resumes ? (int) frame.getFetchSolution().getOffset() : 0;
      link.answer(
          Messages.frame(id)
              .setBatchJob(
                  Wire.BatchJob.newBuilder()
                      .setSolutionSize(SOLUTION.size())
                      .setSolutionOffset(from)));
      for (; from < SOLUTION.size(); from += 1_000) {
        link.answer(
            Messages.frame(id)
                .setData(
                    Wire.Data.newBuilder()
                        .setData(
                            SOLUTION.substring(from, Math.min(SOLUTION.size(), from + 1_000)))));
      }
    }
    Wire.ListJobs list = frame.getListJobs();
    String after = list.getAfterJobId();
    int first = after.isEmpty() ? JOBS : Integer.parseInt(after.substring(id(0).length() - 1)) - 1;
    Stream<String> listed =
        IntStream.iterate(first, each -> each > 0, each -> each - 1)
            .limit(list.getLimit())
            .mapToObj(BatchClientTest::id);
    Stream.concat(listed, frame.getAskJobs().getJobIdsList().stream())
        .forEach(
            job ->
                link.answer(
                    Messages.frame(id).setBatchJob(Wire.BatchJob.newBuilder().setJobId(job))));
    link.answer(Messages.done(id).toBuilder());
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 500, 1_001, 1_002, 2_505, 2_506, 2_507, 4_000, 5_007})
  void waitingForASweepOutlastsItsHomeBeingKilledAtAnyPoint(int fatalFrame) {
    AtomicInteger frames = new AtomicInteger();
    path =
        (link, frame) -> {
          boolean fatal = frames.getAndIncrement() == fatalFrame;
          downUntil = fatal ? clock.millis() + 200_000 : downUntil;
          return fatal;
        };
    List<String> ended = new ArrayList<>();

    List<String> ids = client.sweep("sweep").stream().map(Wire.BatchJob::getJobId).toList();
    client.ask(Wire.JobVerb.JOB_VERB_WAIT, ids, job -> ended.add(job.getJobId()));

    assertThat(downUntil).isPositive();
    assertThat(ended)
        .isEqualTo(IntStream.rangeClosed(1, JOBS).mapToObj(BatchClientTest::id).toList());
  }

  @Test
  void aHomeThatGoesBetweenTheListAndTheWaitIsWaitedFor() {
    client.sweep("sweep");
    downUntil = 200_000;

    assertThatThrownBy(() -> client.ask(Wire.JobVerb.JOB_VERB_STATUS, id(1))).hasMessage("away");
    assertThat(client.ask(Wire.JobVerb.JOB_VERB_WAIT, id(1)).getJobId()).isEqualTo(id(1));
  }

  @Test
  void aSolutionThatIsCutEachTimeGoesOnWhereItWasCutOrIsGivenUp() {
    path = (link, frame) -> link.bytesDown() > 1_500;
    assertThat(client.fetch(id(1)).arrays().get(Section.VALUES))
        .isEqualTo(Script.solution(7).get(Section.VALUES));

    resumes = false;
    assertThatThrownBy(() -> client.fetch(id(1))).hasMessageEndingWith("too many times");
    assertThat(clock.millis()).isEqualTo(33_000);
  }
}
