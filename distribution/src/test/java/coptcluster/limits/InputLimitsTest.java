package coptcluster.limits;

import static coptcluster.limits.Edges.assertLimit;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.model.format.ModelFiles;
import coptcluster.model.format.ParameterFiles;
import coptcluster.model.format.text.FileLimits;
import coptcluster.protocol.Wire;
import coptcluster.server.access.filter.FilterFile;
import coptcluster.server.access.filter.FilterRule;
import coptcluster.server.admission.SessionRequests;
import coptcluster.server.scheduling.Who;
import coptcluster.settings.ClientSettings;
import coptcluster.settings.IniFile;
import coptcluster.tool.shell.ScriptParser;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The limits on what people write, at the limit and one past it. */
class InputLimitsTest {
  private static final String LP = "Minimize\n x\nEnd\n";

  @TempDir Path folder;

  private Path file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  private static String lines(int count, IntFunction<String> line) {
    return IntStream.range(0, count).mapToObj(line).collect(joining("\n"));
  }

  @Test
  void settingsAndScripts() {
    assertLimit(1 << 20, "1 MB", size -> IniFile.read(file("cls.ini", ";".repeat(size))));
    assertLimit(16 << 20, "16 MB", size -> ScriptParser.read(file("run", "#".repeat(size))));
    assertLimit(
        1_000,
        "1000",
        size -> ParameterFiles.read(file("a.par", lines(size, at -> "P" + at + " 1"))));
  }

  @Test
  void filters() {
    assertLimit(600, "600", size -> FilterRule.parse("*+ann@" + "m".repeat(size - 6)));
    assertLimit(1 << 20, "1 MB", size -> new FilterFile(file("f", "#".repeat(size))).read());
    assertLimit(
        10_000,
        "10000 rules",
        size -> {
          String rules = lines(size, at -> "10.0." + at / 256 + "." + at % 256);
          new FilterFile(file("f", "[BlackList]\n" + rules)).read();
        });
  }

  @Test
  void modelFiles() {
    assertLimit(
        32_768,
        "longer than",
        size ->
            ModelFiles.read(
                file(
                    "a.mps",
                    "NAME\nROWS\n N" + " ".repeat(size - 3) + "c\nCOLUMNS\n x c 1\nENDATA\n")));
    // A model of this size needs gigabytes, so only the step that makes room is tried.
    assertLimit(
        250_000_000, "250000000", size -> assertThat(FileLimits.grown(size - 1)).isEqualTo(size));
  }

  @Test
  void anyGzipFileMayInflateToSixteenMebibytes() throws IOException {
    Path file = folder.resolve("a.lp.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      out.write(("\n".repeat((16 << 20) - LP.length()) + LP).getBytes(UTF_8));
    }
    assertThat(ModelFiles.read(file).names().columns()).containsExactly("x");
  }

  @Test
  void resourcesAndAllocations() {
    assertLimit(32, "32", size -> ask(use(lines(size, at -> "r" + at).replace('\n', ';'))));
    assertLimit(1_000_000, "1000000", size -> ask(use("r=" + size)));
    assertLimit(
        4_096,
        "too large",
        size ->
            ask(Wire.OpenSession.newBuilder().setAllocationSecret("s").setAllocateTokens(size)));
  }

  private static Wire.OpenSession.Builder use(String resources) {
    return ClientSettings.of(Map.of("Use", resources), notice -> {}).requirements().toWire();
  }

  private static void ask(Wire.OpenSession.Builder open) {
    SessionRequests.fromWire("id", new Who("127.0.0.1", "ann", "laptop"), open.build());
  }
}
