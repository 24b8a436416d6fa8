package coptcluster.memory;

import static org.junit.jupiter.api.Assumptions.abort;

import coptcluster.kit.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A memory cgroup below the test's own, for the test's processes alone. Where the system gives
 * none, the test is skipped, in CI too: nothing can be installed to mend that.
 */
final class TestCgroup implements AutoCloseable {
  private static final AtomicInteger NUMBERS = new AtomicInteger();

  private final Path folder;
  private final boolean unified;

  private TestCgroup(Path folder, boolean unified) {
    this.folder = folder;
    this.unified = unified;
  }

  static TestCgroup create(long megabytes) throws IOException {
    TestCgroup cgroup;
    try {
      String own = Files.readString(Path.of("/proc/self/cgroup"));
      boolean unified = !own.contains(":memory:");
      String parent =
          own.split(unified ? "0::" : ":memory:", 2)[1].lines().findFirst().orElseThrow();
      Path folder =
          Path.of(
              "/sys/fs/cgroup",
              unified ? "" : "memory",
              parent,
              "coptcluster-test-"
                  + ProcessHandle.current().pid()
                  + "-"
                  + NUMBERS.incrementAndGet());
      cgroup = new TestCgroup(Files.createDirectory(folder), unified);
    } catch (IOException e) {
      return abort("needs the right to make a memory cgroup: " + e);
    }
    try {
      cgroup.limit(megabytes);
      cgroup.set(cgroup.unified ? "memory.swap.max" : "memory.swappiness", 0);
      return cgroup;
    } catch (IOException e) {
      cgroup.close();
      return abort("needs the right to limit a memory cgroup: " + e);
    }
  }

  void limit(long megabytes) throws IOException {
    set(unified ? "memory.max" : "memory.limit_in_bytes", megabytes << 20);
  }

  private void set(String file, long value) throws IOException {
    Files.writeString(folder.resolve(file), Long.toString(value), StandardOpenOption.WRITE);
  }

  /** Makes the command join the cgroup before it starts. */
  ProcessBuilder confine(ProcessBuilder builder) {
    List<String> command =
        new ArrayList<>(
            List.of(
                "sh",
                "-c",
                "echo $$ >\"$0\" && exec \"$@\"",
                folder.resolve("cgroup.procs").toString()));
    command.addAll(builder.command());
    return builder.command(command);
  }

  /** With the file cache. */
  long chargedMegabytes() throws IOException {
    return Long.parseLong(read(unified ? "memory.current" : "memory.usage_in_bytes").strip()) >> 20;
  }

  int kernelKills() throws IOException {
    String events = read(unified ? "memory.events" : "memory.oom_control");
    return Integer.parseInt(events.replaceFirst("(?s).*\\boom_kill (\\d+).*", "$1"));
  }

  private String read(String file) throws IOException {
    return Files.readString(folder.resolve(file));
  }

  /** Its processes must have been killed. */
  @Override
  public void close() {
    Program.eventually("the removal of " + folder, () -> folder.toFile().delete());
  }
}
