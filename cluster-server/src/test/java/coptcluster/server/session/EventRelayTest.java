package coptcluster.server.session;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.model.Progress;
import coptcluster.model.packed.MemoryPayload;
import coptcluster.model.packed.Payload;
import coptcluster.model.packed.PayloadWriter;
import coptcluster.model.packed.Spool;
import coptcluster.protocol.Wire;
import coptcluster.run.JobSink;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EventRelayTest implements JobSink {
  private final JobEvents events = new JobEvents();
  private final Queue<Runnable> otherThread = new ArrayDeque<>();
  private final List<String> heard = new ArrayList<>();
  private EventRelay relay;

  @BeforeEach
  void begin(@TempDir Path folder) {
    // Its folder is missing, so it takes no large solution, as if the disk were full.
    Spool spool = new Spool(folder.resolve("missing"), Runnable::run);
    relay = new EventRelay(events, this, spool, otherThread::add);
  }

  private void logs(String line) {
    events.add(Wire.JobEvent.newBuilder().setLog(Wire.LogLines.newBuilder().addLines(line)), null);
  }

  private void finds(int bytes) {
    events.add(
        Wire.JobEvent.newBuilder().setIncumbent(Wire.Figures.getDefaultInstance()),
        new MemoryPayload(ByteBuffer.allocate(bytes)));
  }

  private void succeeds() {
    events.add(Wire.JobEvent.newBuilder().setResult(Wire.JobSummary.getDefaultInstance()), null);
  }

  private void catchUp() {
    while (!otherThread.isEmpty()) {
      otherThread.remove().run();
    }
  }

  @Test
  void aShortJobNeedsNoOtherThreadAndStoresNoSolutionBeforeItsResult() {
    logs("one");
    finds(8);
    succeeds();

    assertThat(relay.finish().event().hasResult()).isTrue();
    assertThat(heard).containsExactly("one", "a solution of 0 bytes");
    assertThat(otherThread).isEmpty();
    assertThat(events.hasReaders()).isFalse();
  }

  @Test
  void aJobThatFailsHandsOnItsSolution() {
    finds(8);
    events.add(Wire.JobEvent.newBuilder().setFailure(Wire.Failure.getDefaultInstance()), null);

    assertThat(relay.finish().event().hasFailure()).isTrue();
    assertThat(heard).containsExactly("a solution of 8 bytes");
  }

  @Test
  void aFollowedJobsEventsComeOnceAndNeverOnTheSolversThread() {
    logs("before");
    relay.follow();
    finds(8);
    assertThat(heard).isEmpty();

    catchUp();
    assertThat(heard).containsExactly("before", "a solution of 8 bytes");

    logs("last");
    succeeds();
    relay.finish();
    catchUp();
    assertThat(heard).containsExactly("before", "a solution of 8 bytes", "last");
  }

  @Test
  void muchIsHandedOnBeforeAnyOfItCouldBeDropped() {
    finds(Spool.MAX_IN_MEMORY_BYTES);
    finds(Spool.MAX_IN_MEMORY_BYTES + 1);
    catchUp();

    assertThat(heard).containsExactly("a solution of 131072 bytes", "a solution is dropped");
  }

  @Test
  void aSinkThatFallsFarBehindHearsOfTheGap() {
    for (int line = 0; line < 100; line++) {
      logs("x".repeat(100_000));
    }
    succeeds();
    relay.finish();

    assertThat(heard).startsWith(JobSink.GAP).hasSizeLessThan(100);
  }

  @Override
  public void log(List<String> lines) {
    heard.addAll(lines);
  }

  @Override
  public void incumbent(Progress figures, String engine, Payload solution) {
    heard.add("a solution of " + solution.size() + " bytes");
  }

  @Override
  public void incumbentDropped(Progress figures, IOException failure) {
    heard.add("a solution is dropped");
  }

  @Override
  public void started(String jobId) {}

  @Override
  public void progress(Progress figures) {}

  @Override
  public PayloadWriter writer(long size) {
    throw new AssertionError("nothing is copied");
  }

  @Override
  public void awaitRoom(IOException failure) {}
}
