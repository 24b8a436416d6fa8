package coptcluster.server.provision.root;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.server.access.login.KeyRing;
import coptcluster.server.command.Reply;
import coptcluster.server.provision.root.BatchSystem.Phase;
import coptcluster.settings.PersonalKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProvisionerTest implements Provisioner.Cluster {
  @TempDir Path folder;

  private final FakeBatchSystem system = new FakeBatchSystem();
  private final Map<String, String> addresses = new HashMap<>();
  private final List<PersonalKey> issued = new ArrayList<>();
  private int idleSeconds = 60;
  private int wanted;
  private long now;
  private KeyRing keys;
  private Provisioner provisioner;

  @Override
  public Provisioner.Survey survey(Set<String> jobs) {
    return new Provisioner.Survey(wanted, addresses);
  }

  @Override
  public String script(PersonalKey key) {
    issued.add(key);
    return "";
  }

  @BeforeEach
  void startRoot() {
    startRoot("root0001");
  }

  private void startRoot(String name) {
    keys = new KeyRing(folder.resolve("keys"));
    provisioner =
        new Provisioner(
            name,
            ProvisionSettingsTest.read("MaxNodes = 3", "IdleSeconds = " + idleSeconds),
            system,
            this,
            keys,
            new NodeLogs(folder.resolve("nodes")),
            () -> now);
  }

  private void pass(int seconds) {
    for (int second = 0; second < seconds; second++) {
      provisioner.step();
      now += 1_000;
    }
  }

  private void join(String id) {
    system.set(id, Phase.RUNNING, "");
    addresses.put(system.jobs.get(id).name(), "node" + id + ":1");
  }

  private void leave(String id, Phase how) {
    system.set(id, how, "");
    addresses.remove(system.jobs.get(id).name());
  }

  private String shown() {
    Reply reply = new Reply(new ArrayList<>(), new HashMap<>());
    provisioner.report().addTo(reply);
    return String.join("\n", reply.lines());
  }

  @Test
  void withNothingToDoItLeavesTheBatchSystemAlone() {
    pass(100);

    assertThat(system.submissions + system.lists).isZero();
  }

  @Test
  void jobsThatWaitAreCountedAndShownWithTheirReason() {
    wanted = 2;
    pass(3_600);

    assertThat(system.submissions).isEqualTo(2);
    assertThat(system.cancelled).isEmpty();
    assertThat(shown()).contains("2 of at most 3", "[Allocation] 2 WAITING (Priority)");
  }

  @Test
  void itGrowsNoFurtherThanMaxNodesAndReplacesWhatLeaves() {
    wanted = 50;
    pass(1);
    List.of("1", "2", "3").forEach(this::join);
    pass(100);
    assertThat(system.submissions).isEqualTo(3);
    assertThat(shown()).contains("[Allocation] 1 RUNNING, node node1:1");

    leave("1", Phase.DONE);
    leave("2", Phase.STOPPED);
    pass(2);

    assertThat(system.submissions).isEqualTo(5);
    assertThat(shown()).doesNotContain("failure");
  }

  @Test
  void aKeyLastsAsLongAsItsJobAndIsNotStored() throws IOException {
    wanted = 1;
    pass(1);
    PersonalKey key = issued.get(0);
    assertThat(keys.find(key.user())).isPresent();
    assertThat(Files.readString(folder.resolve("keys"))).doesNotContain(key.secret());

    wanted = 0;
    leave("1", Phase.DONE);
    pass(6);

    assertThat(new KeyRing(folder.resolve("keys")).keys()).isEmpty();
  }

  @Test
  void refusedSubmissionsBackOffUntilANodeJoins() {
    system.refusal = "Invalid partition name specified";
    wanted = 3;
    pass(600);
    assertThat(system.submissions).as("at 0, 10, 30, 70, 150 and 310 s").isEqualTo(6);
    assertThat(shown()).contains("0 of at most 3", "Invalid partition name", "for 31 s");
    assertThat(keys.keys()).isEmpty();

    system.refusal = "";
    pass(100);
    assertThat(system.jobs).hasSize(1);
    join("1");
    pass(1);

    assertThat(system.jobs).hasSize(3);
    assertThat(shown()).doesNotContain("Invalid partition name");
  }

  @Test
  void aSubmissionThatOnlySeemedToFailIsFollowed() {
    system.refusal = "Socket timed out";
    system.takesWhatItRefuses = true;
    wanted = 1;
    pass(100);

    assertThat(system.submissions).isEqualTo(1);
    assertThat(shown()).contains("[Allocation] 1 WAITING");
  }

  @Test
  void aControllerThatIsDownEndsNothingAndGetsNoSubmission() {
    wanted = 1;
    pass(1);
    system.down = true;
    pass(5);
    wanted = 3;
    pass(3_600);
    assertThat(system.submissions).isEqualTo(1);
    assertThat(keys.keys()).hasSize(1);
    assertThat(shown()).contains("[Allocation] 1", "Unable to contact slurm controller");

    system.down = false;
    pass(5);

    assertThat(system.jobs).hasSize(3);
    assertThat(shown()).doesNotContain("Unable");
  }

  @Test
  void whatCanNeverStartIsCancelledWithItsReason() {
    wanted = 3;
    pass(1);
    List.of("1", "2", "3").forEach(id -> system.set(id, Phase.HOPELESS, "PartitionConfig"));
    pass(9);
    assertThat(system.cancelled).containsExactlyInAnyOrder("1", "2", "3");
    assertThat(shown()).contains("could never start", "PartitionConfig");
    assertThat(system.submissions).isEqualTo(3);

    pass(100);

    assertThat(system.submissions).as("one to try again").isEqualTo(4);
  }

  @Test
  void aJobThatRunsAndNeverJoinsIsCancelledWithItsLastWarning() throws IOException {
    wanted = 1;
    pass(1);
    system.set("1", Phase.RUNNING, "");
    Files.writeString(system.outputs.get("1"), "[ Warn] no link to parent\n[ Info] more\n");
    pass(590);
    assertThat(system.cancelled).isEmpty();

    pass(20);

    assertThat(system.cancelled).containsExactly("1");
    assertThat(shown()).contains("without joining", "its output: [ Warn] no link to parent");
  }

  @Test
  void aNodeThatWasCutOffIsLeftToItsSolves() {
    wanted = 1;
    pass(1);
    wanted = 0;
    join("1");
    pass(5);
    addresses.clear();
    pass(3_600);

    assertThat(system.cancelled).isEmpty();
  }

  @Test
  void aJobThatFailsOrVanishesBeforeJoiningCausesAPause() throws IOException {
    wanted = 1;
    pass(1);
    system.set("1", Phase.FAILED, "NonZeroExitCode");
    Files.writeString(system.outputs.get("1"), "[ Info] start\n[Error] cannot find java\n");
    pass(9);
    assertThat(system.submissions).isEqualTo(1);
    assertThat(shown()).contains("FAILED (NonZeroExitCode) before its node joined", "find java");

    pass(10);
    system.jobs.remove("2");
    pass(10);

    assertThat(system.submissions).isEqualTo(2);
    assertThat(shown()).contains("allocation 2 ended before its node joined");
  }

  @Test
  void whatIsNoLongerNeededIsTakenBackNewestFirstAndNothingElseIs() {
    system.add("copt-root0001-stranger");
    wanted = 3;
    pass(1);
    wanted = 1;
    pass(59);
    assertThat(system.cancelled).isEmpty();

    pass(20);

    assertThat(system.cancelled).containsExactly("4", "3");
    assertThat(shown()).contains("1 of at most 3").doesNotContain("failure");
  }

  @Test
  void aRestartedRootAdoptsItsJobsEvenThroughAnOutage() {
    wanted = 3;
    pass(1);
    system.set("1", Phase.RUNNING, "");
    system.set("3", Phase.FAILED, "");
    wanted = 2;
    system.down = true;
    startRoot();
    pass(100);
    system.down = false;
    pass(10);

    assertThat(system.submissions).isEqualTo(3);
    assertThat(shown())
        .contains("2 of at most 3", "1 RUNNING", "2 WAITING")
        .doesNotContain("failure");
  }

  @Test
  void aRestartedRootKeepsItsPlacesUntilItsQueueCanBeBack() {
    wanted = 1;
    pass(1);
    wanted = 0;
    idleSeconds = 1;
    startRoot();
    pass(59);
    assertThat(system.cancelled).isEmpty();

    pass(10);

    assertThat(system.cancelled).containsExactly("1");
  }

  @Test
  void aRootOnACopyOfTheDataFolderLeavesTheOriginalsJobsAlone() {
    wanted = 1;
    pass(1);
    wanted = 0;
    startRoot("root0002");
    pass(200);

    assertThat(system.cancelled).isEmpty();
  }

  @Test
  void onlyTheLatestLogsOfEndedJobsAreKept() throws IOException {
    Path nodes = folder.resolve("nodes");
    assertThat(Files.createDirectories(nodes.resolve("copt-live")).toFile().setLastModified(1))
        .isTrue();
    for (int number = 0; number <= NodeLogs.MAX_KEPT; number++) {
      Path old = Files.createDirectories(nodes.resolve("copt-" + number));
      assertThat(old.toFile().setLastModified(1_000L * (number + 1))).isTrue();
    }

    new NodeLogs(nodes).prepare("copt-new", Set.of("copt-live", "copt-new"));

    assertThat(nodes.toFile().list()).contains("copt-live", "copt-1").doesNotContain("copt-0");
  }
}
