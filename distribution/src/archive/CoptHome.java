import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Builds the C client library and lays it out as a COPT_HOME: {@code java CoptHome.java CRATE HOME}.
 * Without a cargo that is new enough, it says so and succeeds, since nothing else needs the library.
 */
public class CoptHome {
  /** What cargo makes on each platform, and where programs for COPT look for it. */
  private static final Map<String, String> PLACES =
      Map.of(
          "libcopt.so", "lib/libcopt.so",
          "libcopt.dylib", "lib/libcopt.dylib",
          "copt.dll", "bin/copt.dll",
          "copt.dll.lib", "lib/copt.lib");

  private record Version(int major, int minor) {
    static Optional<Version> find(String prefix, String text) {
      Matcher found = Pattern.compile(prefix + "(\\d+)\\.(\\d+)").matcher(text);
      return found.find()
          ? Optional.of(
              new Version(Integer.parseInt(found.group(1)), Integer.parseInt(found.group(2))))
          : Optional.empty();
    }

    boolean isBefore(Version other) {
      return major != other.major ? major < other.major : minor < other.minor;
    }

    @Override
    public String toString() {
      return major + "." + minor;
    }
  }

  public static void main(String[] arguments) throws Exception {
    Path crate = Path.of(arguments[0]).toAbsolutePath().normalize();
    Path home = Path.of(arguments[1]);
    // An earlier build's library must not reach the archive or the tests.
    delete(home);

    Version needed =
        Version.find("rust-version = \"", Files.readString(crate.resolve("Cargo.toml")))
            .orElseThrow();
    Optional<Version> present = cargoVersion(crate);
    if (present.isEmpty() || present.get().isBefore(needed)) {
      System.out.printf(
          "The C client library is left out: it needs cargo %s or later on the PATH, and %s.%n",
          needed, present.map(version -> "this is " + version).orElse("there is none"));
      return;
    }

    Path target = crate.resolve("target");
    Process cargo =
        new ProcessBuilder(
                "cargo", "build", "--release", "--locked", "--target-dir", target.toString())
            .directory(crate.toFile())
            .inheritIO()
            .start();
    if (cargo.waitFor() != 0) {
      fail("cargo could not build the C client library");
    }
    layOut(crate, target.resolve("release"), home);
  }

  /** Asked in the crate's folder, since rustup picks a toolchain by the folder. */
  private static Optional<Version> cargoVersion(Path crate) {
    try {
      Process cargo =
          new ProcessBuilder("cargo", "--version")
              .directory(crate.toFile())
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      return Version.find("^cargo ", new String(cargo.getInputStream().readAllBytes(), UTF_8));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  private static void layOut(Path crate, Path built, Path home) throws IOException {
    for (Map.Entry<String, String> place : PLACES.entrySet()) {
      if (Files.exists(built.resolve(place.getKey()))) {
        copy(built.resolve(place.getKey()), home.resolve(place.getValue()));
      }
    }
    if (!Files.exists(home)) {
      fail("cargo left no library in " + built + "; it may be set to build for another platform");
    }
    copy(crate.resolve("include/copt.h"), home.resolve("include/copt.h"));
  }

  private static void copy(Path from, Path to) throws IOException {
    Files.createDirectories(to.getParent());
    Files.copy(from, to);
  }

  private static void delete(Path folder) throws IOException {
    if (Files.exists(folder)) {
      try (Stream<Path> all = Files.walk(folder)) {
        for (Path each : all.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(each);
        }
      }
    }
  }

  private static void fail(String cause) {
    System.err.println(cause + ". To build all the rest, take cargo off the PATH.");
    System.exit(1);
  }
}
