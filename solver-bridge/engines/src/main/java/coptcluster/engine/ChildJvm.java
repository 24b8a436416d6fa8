package coptcluster.engine;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** How a JVM that hosts a solver is started. Nothing in its command is secret. */
public final class ChildJvm {
  private static final List<String> OPTIONS =
      List.of(
          // A worker's Java does little, so it is set up to start fast and stay small.
          "-XX:+UseSerialGC",
          "-XX:TieredStopAtLevel=1",
          "-XX:-UsePerfData",
          "-Xms8m",
          "-XX:MaxRAMPercentage=50",
          "-XX:-ShrinkHeapInSteps",
          "-XX:+ExitOnOutOfMemoryError",
          // A crash must end the process soon, and not fill the disk.
          "-XX:ErrorLogTimeout=5",
          "-XX:-CreateCoredumpOnCrash",
          // Spares JNA a run of ldconfig; the system's loader finds libc without it.
          "-Djna.platform.library.path=");

  private ChildJvm() {}

  /** All that the process writes of its own accord goes to {@code scratch}. */
  public static ProcessBuilder of(Path scratch, Class<?> program, Path argument) {
    return of(scratch, program, argument, List.of());
  }

  /** The same, with more options for the JVM. */
  public static ProcessBuilder of(
      Path scratch, Class<?> program, Path argument, List<String> options) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(OPTIONS);
    command.addAll(options);
    command.add("-Djava.io.tmpdir=" + scratch);
    command.add("-Djna.tmpdir=" + scratch);
    command.addAll(List.of("-cp", classPath(), program.getName(), argument.toString()));
    ProcessBuilder builder = new ProcessBuilder(command);
    // They are meant for the daemon: a heap limit, a second collector or a debugger's port.
    builder
        .environment()
        .keySet()
        .removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
    // A small solve spends a fifth of its time in malloc when glibc keeps only 7 blocks of a size.
    builder.environment().putIfAbsent("GLIBC_TUNABLES", "glibc.malloc.tcache_count=127");
    return builder.directory(scratch.toFile()).redirectErrorStream(true);
  }

  private static String classPath() {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(System.getProperty("java.class.path"))
        .map(entry -> new File(entry).getAbsolutePath())
        .collect(Collectors.joining(File.pathSeparator));
  }
}
