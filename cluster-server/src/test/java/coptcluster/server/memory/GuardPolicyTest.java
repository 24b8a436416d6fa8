package coptcluster.server.memory;

import static coptcluster.server.memory.GuardPolicy.Level.FATAL;
import static coptcluster.server.memory.GuardPolicy.Level.HARD;
import static coptcluster.server.memory.GuardPolicy.Level.OK;
import static coptcluster.server.memory.GuardPolicy.Level.SOFT;
import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.model.run.MemoryUse;
import coptcluster.server.memory.GuardPolicy.Decision;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GuardPolicyTest {
  private final GuardPolicy guard =
      new GuardPolicy(new Watermarks(0.80, 0.92, 0.97), new Random(1));
  private final List<SolvingJob> jobs =
      new ArrayList<>(List.of(job("old", 900, 200), job("big", 60, 5000), job("new", 1, 300)));
  private EvictionPolicy eviction = EvictionPolicy.LARGEST;
  private long nowMillis;

  private static SolvingJob job(String id, int seconds, double megabytes) {
    return job(id, seconds, Footprint.of(new MemoryUse(megabytes, megabytes), 0));
  }

  private static SolvingJob job(String id, int seconds, Footprint footprint) {
    return new SolvingJob(id, Duration.ofSeconds(seconds), footprint, false);
  }

  private Decision after(long millis, double use) {
    nowMillis += millis;
    return guard.decide(nowMillis, use, List.copyOf(jobs), eviction);
  }

  private List<String> victims(long millis, double use) {
    return after(millis, use).victims().stream().map(SolvingJob::id).toList();
  }

  private void end(String id) {
    jobs.removeIf(job -> job.id().equals(id));
  }

  @Test
  void admissionStopsAtSoftAndResumesThreePointsBelowIt() {
    List<Decision> decisions =
        Stream.of(0.79, 0.80, 0.919, 0.78, 0.771, 0.769, 0.79).map(use -> after(500, use)).toList();
    assertThat(decisions)
        .extracting(Decision::level)
        .containsExactly(OK, SOFT, SOFT, SOFT, SOFT, OK, OK);
    assertThat(decisions).allMatch(decision -> decision.victims().isEmpty());
  }

  @Test
  void aJumpPastSoftAlsoWaitsForTheLowerMark() {
    assertThat(Stream.of(0.5, 0.99, 0.93, 0.78, 0.5).map(use -> after(500, use).level()))
        .containsExactly(OK, FATAL, HARD, SOFT, OK);
  }

  @ParameterizedTest
  @CsvSource({"LARGEST, big", "LONGEST, old", "YOUNGEST, new"})
  void hardTakesOneJobByThePolicy(EvictionPolicy policy, String victim) {
    eviction = policy;
    assertThat(victims(500, 0.92)).containsExactly(victim);
  }

  @Test
  void randomMayTakeAnyJob() {
    Random random = new Random(1);
    assertThat(Stream.generate(() -> EvictionPolicy.RANDOM.choose(jobs, random)).limit(50))
        .containsAll(jobs);
  }

  @Test
  void theNextVictimWaitsFiveSecondsEvenIfUseDippedMeanwhile() {
    assertThat(victims(500, 0.93)).containsExactly("big");
    end("big");
    assertThat(victims(500, 0.60)).isEmpty();
    assertThat(victims(4499, 0.94)).isEmpty();
    assertThat(victims(1, 0.94)).containsExactly("new");
  }

  @Test
  void theNextVictimWaitsUntilTheLastHasStopped() {
    assertThat(victims(500, 0.93)).containsExactly("big");
    assertThat(victims(60_000, 0.96)).isEmpty();
    end("big");
    assertThat(victims(500, 0.96)).containsExactly("new");
  }

  @Test
  void noOtherIsTakenWhileUseFalls() {
    assertThat(victims(500, 0.96)).containsExactly("big");
    end("big");
    assertThat(victims(5000, 0.95)).isEmpty();
    assertThat(victims(100, 0.95)).as("the same figure, read again at once").isEmpty();
    assertThat(victims(400, 0.94)).isEmpty();
    assertThat(victims(500, 0.94)).containsExactly("new");
  }

  @Test
  void fatalTakesAllWithoutWaitingUntilUseIsBelowIt() {
    assertThat(victims(500, 0.93)).containsExactly("big");
    assertThat(victims(500, 0.97)).containsExactly("old", "big", "new");
    jobs.clear();
    jobs.add(job("next", 0, 1));
    assertThat(victims(500, 0.98)).containsExactly("next");
    jobs.set(0, job("later", 0, 1));
    assertThat(victims(500, 0.96)).isEmpty();
    assertThat(victims(4500, 0.96)).containsExactly("later");
  }

  @Test
  void withNoJobToStopTheGuardOnlyHoldsAdmission() {
    jobs.clear();
    assertThat(after(500, 0.93)).isEqualTo(new Decision(HARD, List.of()));
    jobs.add(new SolvingJob("stopping", Duration.ZERO, new Footprint(9000, ""), true));
    assertThat(victims(500, 0.93)).isEmpty();
  }

  @Test
  void aLargestJobThatIsStoppingAnywayGetsFiveSecondsToSpareTheOthers() {
    jobs.add(new SolvingJob("stopping", Duration.ZERO, new Footprint(9000, ""), true));
    assertThat(victims(500, 0.93)).isEmpty();
    assertThat(victims(4999, 0.93)).isEmpty();
    assertThat(victims(1, 0.93)).containsExactly("big");
  }

  @Test
  void aSmallJobThatIsStoppingSparesNobody() {
    jobs.add(new SolvingJob("stopping", Duration.ZERO, new Footprint(1, ""), true));
    assertThat(victims(500, 0.93)).containsExactly("big");
  }

  @Test
  void largestGoesByUseThenByNonzeros() {
    SolvingJob measured = job("measured", 1, Footprint.of(new MemoryUse(100, 9000), 0));
    SolvingJob small = job("small", 1, Footprint.of(MemoryUse.UNKNOWN, 1000));
    SolvingJob large = job("large", 1, Footprint.of(MemoryUse.UNKNOWN, 50_000_000));

    assertThat(largest(small, measured)).isEqualTo("its use of 100 MB");
    assertThat(largest(small, measured, large)).isEqualTo("its 50000000 nonzeros");
  }

  private static String largest(SolvingJob... among) {
    return EvictionPolicy.LARGEST.choose(List.of(among), new Random(1)).footprint().basis();
  }
}
