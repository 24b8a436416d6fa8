package coptcluster.installation;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.kit.NativeClient;
import coptcluster.testing.Prerequisites;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Whatever the archive bundles has a notice, and each notice's licence has its text. */
class NoticesIT {
  private final Path folder =
      Prerequisites.checkout().resolve("distribution/src/archive/files/licenses");

  @Test
  void everyBundledJarHasANotice() throws IOException {
    String classPath =
        Files.readString(Prerequisites.checkout().resolve("distribution/target/built"));
    // In Maven's repository a file lies in <artifact>/<version>/; our own lie in target/.
    List<String> jars =
        Pattern.compile(File.pathSeparator)
            .splitAsStream(classPath.strip())
            .map(Path::of)
            .filter(jar -> !jar.getParent().endsWith("target"))
            .map(
                jar ->
                    jar.getFileName().toString().replace("-" + jar.getParent().getFileName(), ""))
            .toList();

    assertThat(jars).contains("picocli.jar");
    assertThat(values("Files"))
        .as("the files in " + folder.resolve("THIRD-PARTY.txt"))
        .containsAll(jars)
        .contains("libhighs.so.1", "libscip.so.10.0", "libz.so.1");
  }

  @Test
  void everyCrateInTheClientLibraryHasANotice() throws IOException {
    // Macros and build scripts run in the compiler, and leave none of their own code behind.
    String tree = "tree --locked --edges normal,no-proc-macro --prefix none";
    List<String> crates =
        NativeClient.cargo(tree.split(" ", -1))
            .lines()
            .skip(1)
            .map(line -> line.split(" ", -1)[0])
            .toList();

    assertThat(crates).contains("rustls");
    assertThat(values("Crates")).containsAll(crates);
  }

  @Test
  void everyLicenceHasItsText() throws IOException {
    assertThat(values("Licence"))
        .isNotEmpty()
        .allSatisfy(licence -> assertThat(folder.resolve(licence + ".txt")).isNotEmptyFile());
  }

  private List<String> values(String key) throws IOException {
    return Files.readAllLines(folder.resolve("THIRD-PARTY.txt")).stream()
        .map(String::strip)
        .filter(line -> line.startsWith(key + ":"))
        .flatMap(line -> Pattern.compile(" +").splitAsStream(line).skip(1))
        .toList();
  }
}
