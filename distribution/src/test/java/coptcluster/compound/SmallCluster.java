package coptcluster.compound;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.batch.BatchClient;
import coptcluster.batch.BatchFixtures;
import coptcluster.batch.BatchReport;
import coptcluster.kit.Program;
import coptcluster.kit.TestCluster;
import coptcluster.kit.TestDaemon;
import coptcluster.protocol.Wire;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/**
 * A home without a token and two nodes with one each, which the tests of a class share. So any
 * racer or trial can be killed apart from the other and from its home.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SmallCluster {
  private static final List<String> NODES = List.of("left", "right");

  private TestCluster cluster;

  /** While this file exists, jobs on HiGHS hold their tokens and do not begin. */
  Path highsIsHeld;

  @BeforeAll
  void start(@TempDir Path folder) throws IOException {
    highsIsHeld = folder.resolve("held");
    String script =
        "#!/bin/sh\ncase $COPT_JOB_ENGINE in highs*) while [ -e '%s' ]; do sleep 0.1; done;; esac\n";
    Path prolog = TestDaemon.write(folder.resolve("prolog"), script.formatted(highsIsHeld));
    assertThat(prolog.toFile().setExecutable(true)).isTrue();
    cluster = new TestCluster(folder);
    cluster.add("home", null, "NumToken = 0");
    for (String name : NODES) {
      // By default the jobs of a home that was killed keep their tokens for half a minute.
      cluster.add(
          name,
          "home",
          "NumToken = 1",
          "OrphanLimit = 1",
          "Prolog = " + prolog,
          "HookTimeLimit = 120");
    }
    cluster.awaitWhole();
  }

  @AfterEach
  void everyTokenComesBackAndNoPartIsLeft() {
    // A test that has failed may leave an endless job, which would fail all later ones.
    client().list(Wire.ListJobs.getDefaultInstance()).stream()
        .filter(job -> !job.getPart() && !BatchReport.isOver(job))
        .forEach(job -> client().ask(Wire.JobVerb.JOB_VERB_CANCEL, job.getJobId()));
    Program.eventually(
        "no part and no unfinished job",
        () -> jobs().noneMatch(job -> job.getPart() || !BatchReport.isOver(job)));
    nodes().forEach(node -> node.awaitInfo("availableTokens", 1));
    home().awaitInfo("queueSize", 0);
    nodes()
        .forEach(node -> Program.eventually("an empty spool", () -> node.spoolFiles().isEmpty()));
  }

  @AfterAll
  void stop() {
    cluster.close();
  }

  TestDaemon home() {
    return cluster.node("home");
  }

  BatchClient client() {
    return BatchFixtures.client(home());
  }

  private Stream<TestDaemon> nodes() {
    return NODES.stream().map(cluster::node);
  }

  /** Those of every home, since a session's parts have its node as theirs. */
  private Stream<Wire.BatchJob> jobs() {
    return Stream.concat(Stream.of(home()), nodes())
        .flatMap(
            node -> BatchFixtures.client(node).list(Wire.ListJobs.getDefaultInstance()).stream());
  }

  /** Waits for a part whose name has this in it to run, and gives its node's address. */
  String awaitPart(String name) {
    String[] node = {""};
    Program.eventually(
        "a running " + name,
        () -> {
          jobs()
              .filter(job -> job.getPart() && job.getName().contains(name) && job.hasProgress())
              .forEach(job -> node[0] = job.getNode());
          return !node[0].isEmpty();
        });
    return node[0];
  }

  TestDaemon nodeAt(String address) {
    return cluster.nodeAt(address);
  }

  void killWorkersAt(String address) {
    TestDaemon node = nodeAt(address);
    // Frozen, it cannot hand the next job to a spare worker that is about to be killed.
    node.program().signal("STOP");
    node.workers().forEach(ProcessHandle::destroyForcibly);
    node.program().signal("CONT");
  }

  /** Kills a daemon with its workers, and starts it again. */
  void killAndRestart(String address) {
    cluster.restart(
        NODES.stream()
            .filter(name -> cluster.node(name).address().equals(address))
            .findFirst()
            .orElse("home"));
  }
}
