package coptcluster.policy;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.kit.Program;
import coptcluster.kit.Refusals;
import coptcluster.kit.TestDaemon;
import coptcluster.model.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CountingProgramIT {
  @TempDir Path folder;

  /** The program prints each line that the test leaves for it, or ends. */
  private static final String SCRIPT =
      """
      #!/bin/sh
      cd "$(dirname "$0")"
      printf '1 %s %s\\n' "$LSF_RESOURCES" "$1"
      while sleep 0.1; do
        if [ -f next ]; then
          line=$(cat next); rm next
          [ "$line" = quit ] && exit 3
          echo "$line"
        fi
      done
      """;

  private void print(String line) throws IOException {
    Files.move(TestDaemon.write(folder.resolve("draft"), line), folder.resolve("next"));
  }

  private static void awaitCount(TestDaemon daemon, int count) {
    Program.eventually(
        "a count of " + count,
        () -> daemon.command("getresources").findValue("count").asInt() == count);
  }

  @Test
  void theCountFollowsTheProgramAndIsNoneWhenItFails() throws IOException {
    assertThat(TestDaemon.write(folder.resolve("elim seats"), SCRIPT).toFile().setExecutable(true))
        .isTrue();
    try (TestDaemon daemon =
        TestDaemon.start(
            folder,
            "[Resources]",
            "Cluster = Seat:program",
            "Program = elim seats",
            "ProgramArguments = 2 $(touch injected)")) {
      awaitCount(daemon, 2);
      daemon.open("Use=seat=2", "WaitTime=30").close();

      print("licence server down");
      daemon.program().awaitOutput("resource Seat is unavailable.*printed 'licence server down'");
      awaitCount(daemon, 0);
      Refusals.assertRefused(ErrorCode.NO_TOKEN, () -> daemon.open("Use=seat"))
          .hasMessageContaining("the program that counts resource seat");

      print("1 Seat 5");
      awaitCount(daemon, 5);
      print("quit");
      daemon.program().awaitOutput("resource Seat is unavailable.*ended with code 3");
      awaitCount(daemon, 2);
      assertThat(folder.resolve("injected")).doesNotExist();
    }
  }
}
