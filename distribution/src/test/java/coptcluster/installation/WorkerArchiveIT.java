package coptcluster.installation;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.kit.Program;
import coptcluster.kit.TestDaemon;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The workers' class archive comes with no setting, and their JVMs accept it. */
@EnabledOnOs(OS.LINUX)
class WorkerArchiveIT {
  @TempDir Path folder;

  @Test
  void theFirstDaemonMakesItAndAWorkerMapsIt() throws IOException {
    Path temporary = Files.createDirectory(folder.resolve("my tmp"));
    Map<String, String> environment = Map.of("TMPDIR", temporary.toString(), "USER", "tester");
    Path cache = temporary.resolve("copt-cluster-classes-tester");
    ProcessBuilder version = Program.launcher(folder, "copt_cluster", "--version");
    version.environment().putAll(environment);
    assertThat(Program.run(version).code()).isZero();
    assertThat(cache.toFile().listFiles())
        .as("what starts no worker makes no archive")
        .noneMatch(entry -> Files.exists(entry.toPath().resolve("claimed")));

    try (TestDaemon unusedFirst = TestDaemon.start(folder.resolve("first"), environment)) {
      Program.eventually("the archive", () -> !archives(cache).isEmpty());
    }
    Program.eventually("the maker's end", () -> !isRunningWith(cache));
    String archive = archives(cache).get(0).toRealPath().toString();

    try (TestDaemon daemon = TestDaemon.start(folder.resolve("daemon"), environment)) {
      Program.eventually(
          "a worker that has mapped " + archive,
          () -> daemon.program().handle().children().anyMatch(child -> hasMapped(child, archive)));
    }
    Program.eventually("the end of all work in the cache", () -> !isRunningWith(cache));
  }

  private static List<Path> archives(Path cache) {
    return Stream.of(cache.toFile().listFiles())
        .map(entry -> entry.toPath().resolve("classes.jsa"))
        .filter(Files::exists)
        .toList();
  }

  private static boolean isRunningWith(Path cache) {
    return ProcessHandle.allProcesses()
        .anyMatch(each -> each.info().commandLine().orElse("").contains(cache.toString()));
  }

  /** A JVM has dropped an archive that it refuses by the time it loads a solver. */
  private static boolean hasMapped(ProcessHandle worker, String archive) {
    try {
      String maps = Files.readString(Path.of("/proc", Long.toString(worker.pid()), "maps"));
      return maps.contains("libhighs") && maps.contains(archive);
    } catch (IOException ended) {
      return false;
    }
  }
}
