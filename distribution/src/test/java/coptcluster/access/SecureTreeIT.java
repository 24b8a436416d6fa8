package coptcluster.access;

import static coptcluster.kit.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.batch.BatchClient;
import coptcluster.batch.BatchFixtures;
import coptcluster.batch.BatchReport;
import coptcluster.batch.Submission;
import coptcluster.kit.Program;
import coptcluster.kit.RunningSolve;
import coptcluster.kit.TestDaemon;
import coptcluster.model.ErrorCode;
import coptcluster.protocol.Wire;
import coptcluster.session.ClusterSession;
import coptcluster.settings.Credentials;
import coptcluster.testing.SampleProblems;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecureTreeIT {
  @TempDir Path folder;

  @Test
  void aChildLinksOverTlsWithThePasswordAndHonoursItsParentsKeys() throws Exception {
    TestAuthority authority = new TestAuthority(folder, "ours");
    List<String> tls =
        new ArrayList<>(List.of("RequireUserKeys = true", "[SSL]", authority.caFile()));
    tls.addAll(authority.issue("node", TestAuthority.valid()));
    BiFunction<String, String, String[]> lines =
        (first, last) ->
            Stream.of(List.of(first.split(",", -1)), tls, List.of("[Cluster]", last))
                .flatMap(List::stream)
                .toArray(String[]::new);
    try (TestDaemon root =
            TestDaemon.start(
                folder.resolve("root"), lines.apply("NumToken = 0,PassWd = pencil", ""));
        TestDaemon child =
            TestDaemon.start(
                folder.resolve("child"),
                lines.apply("PassWd = pen", "Parent = " + root.address()))) {
      child.program().awaitOutput("no link to parent .*wrong password");
      Credentials administrator = root.settings(authority.caFile(), "Passwd=pencil").credentials();
      child.command(
          child.settings(authority.caFile(), "Passwd=pen").credentials(), "setpasswd", "pencil");
      child.program().awaitOutput("linked to parent");

      String key = root.command(administrator, "adduser", "ann").get("key").asText();
      Program.eventually(
          "the key at the child",
          () -> child.command(administrator, "getusers").get("users").size() == 1);
      try (ClusterSession session = root.open(authority.caFile(), "Passwd=pencil", "Key=" + key)) {
        assertThat(RunningSolve.solveSmall(session).node()).isEqualTo(child.address());
      }

      BatchClient batch =
          BatchFixtures.client(root, authority.caFile(), "Passwd=pencil", "Key=" + key);
      Submission small =
          new Submission("", "small", "", RunningSolve.task(SampleProblems.smallLp()));
      Wire.BatchJob job =
          BatchFixtures.end(batch, BatchFixtures.submit(batch, List.of(small)).get(0));
      assertThat(BatchReport.status(job)).isEqualTo("OPTIMAL");
      assertThat(job.getNode()).isEqualTo(child.address());
      root.command(administrator, "deluser", "ann");
      Program.eventually(
          "no key at the child",
          () -> child.command(administrator, "getusers").get("users").isEmpty());
      assertRefused(
          ErrorCode.LOGIN_FAILED,
          () -> child.open(authority.caFile(), "Passwd=pencil", "Key=" + key));
    }
  }
}
