package coptcluster.kit;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.testing.Prerequisites;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A C program that is compiled with our header and linked to one libcopt. Without cargo or a C
 * compiler the test is skipped.
 */
public record CProgram(Path executable) {
  /** The exit code by which valgrind reports an error or a leak. */
  private static final int UNCLEAN = 99;

  /** A file or a folder in {@code distribution/src/test/c}. */
  public static Path source(String name) {
    return Prerequisites.checkout().resolve("distribution/src/test/c").resolve(name);
  }

  /** Compiles a file, or all in a folder, into {@code folder} and links it to our library. */
  public static CProgram compile(Path source, Path folder) {
    return compile(source, folder, NativeClient.library());
  }

  /** The same with another library, such as a real libcopt. */
  public static CProgram compile(Path source, Path folder, Path library) {
    Path executable = folder.resolve(source.getFileName().toString().replaceFirst("\\.c$", ""));
    List<String> command = new ArrayList<>(List.of(Prerequisites.program("cc").toString()));
    command.addAll(List.of("-std=gnu11", "-O1", "-g", "-Wall", "-Wextra", "-Werror", "-pthread"));
    command.add("-I" + NativeClient.home().resolve("include"));
    try (Stream<Path> files = Files.walk(source)) {
      files.map(Path::toString).filter(name -> name.endsWith(".c")).sorted().forEach(command::add);
      Files.createDirectories(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    command.addAll(List.of("-L" + library.getParent(), "-Wl,-rpath," + library.getParent()));
    command.addAll(List.of("-lcopt", "-lm", "-o", executable.toString()));
    Program.Ended compiled = Program.run(new ProcessBuilder(command));
    assertThat(compiled.code()).as("%s", compiled.all()).isZero();
    return new CProgram(executable);
  }

  /** The command that runs it in a folder, untouched by the user's settings and libraries. */
  public ProcessBuilder command(Path folder, String... arguments) {
    ProcessBuilder builder = Program.launcher(folder, executable.toString(), arguments);
    builder.environment().remove("LD_LIBRARY_PATH");
    return builder;
  }

  /** The same under valgrind, which makes the exit code non-zero for an error or a leak. */
  public ProcessBuilder underValgrind(Path folder, String... arguments) {
    ProcessBuilder builder = command(folder, arguments);
    builder
        .command()
        .addAll(
            0,
            List.of(
                Prerequisites.program("valgrind").toString(),
                "--quiet",
                "--error-exitcode=" + UNCLEAN,
                "--leak-check=full",
                "--errors-for-leak-kinds=definite,indirect,possible"));
    return builder;
  }
}
