package coptcluster.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.kit.Program;
import coptcluster.kit.TestDaemon;
import coptcluster.testing.Prerequisites;
import java.nio.file.Path;
import java.util.Map;

/**
 * An installation archives its classes by itself, in the background of its second run. That must
 * not fall into the time of whichever benchmark comes first after a build.
 */
final class ClassCaches {
  private ClassCaches() {}

  static void fill(Path folder) {
    String model = Prerequisites.checkout().resolve("docs/examples/warehouses.lp").toString();
    for (int run = 0; run < 2; run++) {
      try (TestDaemon daemon = Sweep.daemon(folder.resolve("daemon" + run), Map.of())) {
        assertThat(daemon.cmd("solve", model).code()).isZero();
        assertThat(daemon.cmd("submit", "--wait", model).code()).isZero();
        assertThat(daemon.tool("getinfo").code()).isZero();
      }
    }
    Program.eventually(
        "the class archives",
        () ->
            ProcessHandle.allProcesses()
                .map(each -> each.info().commandLine().orElse(""))
                .noneMatch(
                    line ->
                        line.contains("-Xshare:dump") || line.contains("worker.WorkerArchive")));
  }
}
