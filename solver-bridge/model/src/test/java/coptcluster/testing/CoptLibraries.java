package coptcluster.testing;

import coptcluster.model.Problem;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The libraries that tests may load as libcopt: real ones, and a stand-in written in C. */
public final class CoptLibraries {
  public static final String FILE_NAME = System.mapLibraryName("copt");

  /** The stand-in's parameter, and its values. */
  public static final String MISCHIEF = "Mischief";

  public static final int AWAIT_INTERRUPT = 1;
  public static final int IGNORE_INTERRUPTS = 2;
  public static final int CRASH = 3;

  /** Takes 50 MB a second, up to 500 MB, and holds them until it is stopped. */
  public static final int GROW = 4;

  public static final int TELL_THREADS = 5;
  public static final int TELL_PROCESS = 6;

  /** Fails as if the input were invalid, and so does every later solve of the process. */
  public static final int FAIL = 7;

  /** Succeeds, but as the first solve of a process it makes every later one fail. */
  public static final int SPOIL_IF_FIRST = 8;

  /** A .cbf file that asks for the length of (3, 4). */
  public static final String CONE_FILE =
      """
      VER
      3
      OBJSENSE
      MIN
      VAR
      3 1
      Q 3
      CON
      2 1
      L= 2
      OBJACOORD
      1
      0 1
      ACOORD
      2
      0 1 1
      1 2 1
      BCOORD
      2
      0 -3
      1 -4
      """;

  private CoptLibraries() {}

  /**
   * The real libraries in {@code $COPTCLUSTER_TEST_LIBCOPT/<version>}, then {@code $COPT_HOME}'s.
   */
  public static List<Path> real() {
    List<Path> libraries = new ArrayList<>();
    String versions = System.getenv("COPTCLUSTER_TEST_LIBCOPT");
    if (versions != null) {
      try (Stream<Path> folders = Files.list(Path.of(versions))) {
        folders.sorted().forEach(folder -> libraries.add(folder.resolve(FILE_NAME)));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    String home = System.getenv("COPT_HOME");
    if (home != null && !isOurClient(Path.of(home))) {
      libraries.add(in(Path.of(home)));
    }
    return libraries;
  }

  /** The library in a COPT_HOME. */
  public static Path in(Path home) {
    return home.resolve(File.separatorChar == '/' ? "lib" : "bin").resolve(FILE_NAME);
  }

  /** Whether a COPT_HOME is that of our own client library, which is no engine. */
  public static boolean isOurClient(Path home) {
    Path header = home.resolve("include/copt.h");
    try {
      return Files.exists(header)
          && Files.readString(header, StandardCharsets.ISO_8859_1).contains("COPTCLUSTER_COPT_H");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The last of {@link #real}; the test is skipped if there is none. */
  public static Path newestReal() {
    List<Path> libraries = real();
    Prerequisites.require(!libraries.isEmpty(), "libcopt, in $COPT_HOME or from .ci/run");
    return libraries.get(libraries.size() - 1);
  }

  /** The first of {@link #real}; the test is skipped if there is none. */
  public static Path oldestReal() {
    newestReal();
    return real().get(0);
  }

  /** Compiles the stand-in into a folder, with macros that {@code stand_in.c} describes. */
  public static Path standIn(Path folder, String version, String... macros) throws IOException {
    Path library = Files.createDirectories(folder).resolve(FILE_NAME);
    List<String> command = new ArrayList<>();
    command.add(Prerequisites.program("cc").toString());
    command.addAll(List.of("-shared", "-fPIC", "-Wall", "-Werror", "-o", library.toString()));
    command.add("-DVERSION=\"" + version + "\"");
    command.add("-DRELEASE=\"" + releaseFile(folder) + "\"");
    Arrays.stream(macros).forEach(macro -> command.add("-D" + macro));
    command.add(
        Prerequisites.checkout().resolve("solver-bridge/engines/src/test/c/stand_in.c").toString());
    Process compiler = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(compiler.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (compiler.onExit().join().exitValue() != 0) {
      throw new IllegalStateException("the stand-in does not compile: " + output);
    }
    return library;
  }

  /** The macro that has the stand-in write + for each licence it leases, and - for each return. */
  public static String ledgerMacro(Path ledger) {
    return "LEDGER=\"" + ledger + "\"";
  }

  /** The file whose creation ends a solve that ignores interrupts. */
  public static Path releaseFile(Path folder) {
    return folder.resolve("release");
  }

  /** A problem that even the stand-in solves: its maximum is 7. */
  public static Problem withoutRows() {
    return DenseProblem.maximize().column('C', 2, 0, 3).constant(1).build();
  }
}
