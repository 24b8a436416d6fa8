package coptcluster.server.provision.root;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import coptcluster.server.provision.root.BatchSystem.Job;
import coptcluster.server.provision.root.BatchSystem.Phase;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The answers that the real Slurm of the other tests does not give. */
class SlurmTest {
  private static final ProvisionSettings SETTINGS =
      ProvisionSettingsTest.read("WallTime = 0:01:01", "SubmitArgs = -p solve");
  private static final Job WAITING =
      new Job("a", "7", Phase.WAITING, "PENDING", "", Optional.empty());

  private final List<String> words = new ArrayList<>();

  private Slurm answering(String output) {
    return new Slurm(
        SETTINGS,
        (command, input) -> {
          words.addAll(command);
          return output;
        });
  }

  private static Slurm failing(String message) {
    return new Slurm(
        SETTINGS,
        (command, input) -> {
          throw new IOException(message);
        });
  }

  @Test
  void findsTheIdAmongASitesRemarksAndRoundsTheTimeUp() throws IOException {
    assertThat(answering("Billed to project 12\n345;big\n").submit("a", "script", Path.of("5%j")))
        .isEqualTo("345");
    assertThat(words).containsSubsequence("--output=5%%j", "-p", "solve", "--time=2");
    assertThatThrownBy(() -> answering("hello").submit("a", "", Path.of("out")))
        .hasMessageContaining("hello");
  }

  @Test
  void readsStatesReasonsAndTimes() throws IOException {
    String table =
        """
        a|1|RUNNING|1-02:03:04|None
        b|2|PENDING|NOT_SET|ReqNodeNotAvail, UnavailableNodes:n[1-2]
        c|3|PENDING|5:00|QOSMaxWallDurationPerJobLimit
        d|4|PENDING|5:00|QOSMaxJobsPerUserLimit
        e|5|OF_A_LATER_RELEASE|INVALID|None
        f|6|OUT_OF_MEMORY|1:00:00|OutOfMemory
        """;

    assertThat(answering(table).list(Set.of("a")))
        .extracting(Job::phase, job -> job.timeLeft().map(Duration::toSeconds).orElse(-1L))
        .containsExactly(
            tuple(Phase.RUNNING, 93_784L),
            tuple(Phase.WAITING, -1L),
            tuple(Phase.HOPELESS, 300L),
            tuple(Phase.WAITING, 300L),
            tuple(Phase.WAITING, 0L),
            tuple(Phase.FAILED, 3_600L));
  }

  @ParameterizedTest
  @CsvSource({
    "PENDING, PartitionNodeLimit, WAITING",
    "PENDING, JobHeldAdmin, WAITING",
    "PENDING, MaxMemPerLimit, HOPELESS",
    "PENDING, ReservationDeleted, HOPELESS",
    "PENDING, JobHoldMaxRequeue, HOPELESS",
    "PENDING, launch failed requeued held, HOPELESS",
    "PENDING, user_env_retrieval_failed_requeued_held, HOPELESS",
    "PENDING, job requeued in held state, HOPELESS",
    "RESV_DEL_HOLD, ReservationDeleted, HOPELESS",
    "REQUEUE_HOLD, None, HOPELESS"
  })
  void givesUpOnlyOnAJobThatWillNotStartByItself(String state, String reason, Phase phase)
      throws IOException {
    assertThat(listed(state, reason).phase()).isEqualTo(phase);
  }

  private Job listed(String state, String reason) throws IOException {
    return answering("a|7|" + state + "|5:00|" + reason).list(Set.of("a")).get(0);
  }

  @ParameterizedTest
  @CsvSource({
    "CONFIGURING, scancel --name=a 7",
    "RESV_DEL_HOLD, scancel --name=a 7",
    "SUSPENDED, scancel --name=a --state=SUSPENDED 7"
  })
  void cancelsAJobThatIsNeitherPendingNorRunning(String state, String command) throws IOException {
    Job job = listed(state, "None");
    words.clear();

    answering("").cancel(job);

    assertThat(String.join(" ", words)).isEqualTo(command);
  }

  @Test
  void commandsKeepWhatSlurmAndAWebLicenceNeed() {
    List<String> needed = List.of("https_proxy", "HTTP_PROXY", "no_proxy", "TMPDIR", "SLURM_JWT");
    Map<String, String> environment = new HashMap<>(Map.of("SBATCH_ARRAY_INX", "1-9", "KEY", "x"));
    needed.forEach(name -> environment.put(name, "x"));

    SlurmCommands.prepare(environment);

    assertThat(environment.remove("SLURM_UMASK")).isEqualTo("0077");
    assertThat(environment).containsOnlyKeys(needed);
  }

  @Test
  void aListThatMakesNoSenseIsNotAnEmptyOne() {
    assertThatThrownBy(() -> answering("down for maintenance\n").list(Set.of("a")))
        .isInstanceOf(IOException.class);
  }

  @Test
  void cancelsAWaitingJobOnlyByItsNameAndWhileItWaits() throws IOException {
    answering("").cancel(WAITING);
    assertThat(words).containsExactly("scancel", "--name=a", "--state=PENDING", "7");

    failing("scancel: error: Kill job error on job id 7: Invalid job id specified").cancel(WAITING);
    assertThatThrownBy(() -> failing("Unable to contact").cancel(WAITING))
        .isInstanceOf(IOException.class);
  }

  @Test
  void aMissingCommandIsNamed() {
    assertThatThrownBy(() -> new SlurmCommands(Runnable::run).run(List.of("no-such-sbatch"), ""))
        .hasMessageContainingAll("cannot run no-such-sbatch", "PATH");
  }
}
