package coptcluster.kit;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.testing.CoptLibraries;
import coptcluster.testing.Prerequisites;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** The C client library: its crate, and the COPT_HOME that the build makes of it. */
public final class NativeClient {
  /** Enough to compile every dependency on a slow machine. */
  private static final Duration BUILD_LIMIT = Duration.ofMinutes(15);

  private static boolean isBuilt = System.getProperty("quick") == null;

  private NativeClient() {}

  public static Path crate() {
    return Prerequisites.checkout().resolve("cluster-client/native");
  }

  /**
   * The folder with {@code lib} and {@code include}; the test is skipped if cargo could not make
   * it. {@code $COPTCLUSTER_TEST_CLIENT_HOME} names another, such as one with a debug build.
   */
  public static synchronized Path home() {
    String chosen = System.getenv("COPTCLUSTER_TEST_CLIENT_HOME");
    if (chosen != null) {
      return Path.of(chosen);
    }
    Path home = Prerequisites.checkout().resolve("distribution/target/copt-home");
    // A quick build leaves the library out, or leaves an old one lying.
    if (!isBuilt) {
      succeed(builder(crate(), home));
      isBuilt = true;
    }
    Prerequisites.require(Files.exists(home), "the C client library, which cargo builds");
    return home;
  }

  public static Path library() {
    return CoptLibraries.in(home());
  }

  /** The build's step that makes a COPT_HOME of a crate. */
  public static ProcessBuilder builder(Path crate, Path home) {
    return new ProcessBuilder(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        Prerequisites.checkout().resolve("distribution/src/archive/CoptHome.java").toString(),
        crate.toString(),
        home.toString());
  }

  /** Runs cargo in the crate's folder, and returns its standard output if it succeeds. */
  public static String cargo(String... arguments) {
    home();
    ProcessBuilder builder = new ProcessBuilder("cargo").directory(crate().toFile());
    builder.command().addAll(List.of(arguments));
    builder.environment().put("CARGO_TARGET_DIR", crate().resolve("target").toString());
    return succeed(builder);
  }

  private static String succeed(ProcessBuilder builder) {
    try (Program program = new Program(builder)) {
      program.closeInput();
      Program.Ended ended = program.awaitEnd(BUILD_LIMIT);
      assertThat(ended.code()).as("%s", ended.all()).isZero();
      return ended.out();
    }
  }
}
