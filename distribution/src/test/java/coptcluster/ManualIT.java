package coptcluster;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.kit.Program;
import coptcluster.model.ErrorCode;
import coptcluster.testing.Prerequisites;
import coptcluster.tool.admin.ToolCommands;
import coptcluster.tool.shell.Verb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the manual to the product. */
class ManualIT {
  private static final Path DOCS = Prerequisites.checkout().resolve("docs");

  @TempDir Path folder;

  private static List<Path> pages() throws IOException {
    try (Stream<Path> files = Files.list(DOCS)) {
      return Stream.concat(
              Stream.of(DOCS.resolveSibling("README.md"), DOCS.resolveSibling("CHANGELOG.md")),
              files.filter(file -> file.toString().endsWith(".md")))
          .toList();
    }
  }

  private static String everything() throws IOException {
    StringBuilder text = new StringBuilder();
    for (Path page : pages()) {
      text.append(Files.readString(page));
    }
    return text.toString();
  }

  private static List<String> missing(Stream<String> words, String text) {
    List<String> all = words.toList();
    assertThat(all).isNotEmpty();
    return all.stream()
        .filter(word -> !Pattern.compile("`[^`\n]*\\b" + word + "\\b[^`\n]*`").matcher(text).find())
        .toList();
  }

  @Test
  void everyKeyOfClsIniIsOnTheConfigurationPage() throws IOException {
    String settings = Program.run(folder, "copt_cluster", "--check-config").out();
    Stream<String> keys =
        Pattern.compile("(?m)^(\\w+) =").matcher(settings).results().map(key -> key.group(1));

    assertThat(missing(keys, Files.readString(DOCS.resolve("configuration.md")))).isEmpty();
  }

  @Test
  void everyCommandIsInTheManual() throws IOException {
    String help = Program.run(folder, "copt_cmd", "--help").out();
    Stream<String> subcommands =
        Pattern.compile("(?m)^  (\\w+) ")
            .matcher(help.substring(help.indexOf("Commands:")))
            .results()
            .map(name -> name.group(1));

    assertThat(missing(Stream.concat(ToolCommands.names().stream(), subcommands), everything()))
        .isEmpty();
  }

  @Test
  void everyCommandOfTheShellIsOnItsPage() throws IOException {
    Stream<String> verbs =
        Stream.of(Verb.values()).map(verb -> verb.name().toLowerCase(Locale.ROOT));

    assertThat(missing(verbs, Files.readString(DOCS.resolve("copt-cmd.md")))).isEmpty();
  }

  @Test
  void theReadmeListsEveryPage() throws IOException {
    String readme = Files.readString(DOCS.resolveSibling("README.md"));

    assertThat(readme.substring(readme.indexOf("## The manual")))
        .contains(
            pages().stream()
                .filter(page -> page.startsWith(DOCS))
                .map(page -> "(docs/" + page.getFileName() + ")")
                .toList());
  }

  @Test
  void everyErrorCodeIsOnTheProtocolPage() throws IOException {
    String page = Files.readString(DOCS.resolve("protocol.md"));
    for (ErrorCode code : ErrorCode.values()) {
      assertThat(page)
          .containsPattern(
              "\\| " + code.number() + " \\| `" + code + "` \\|.*\\| " + code.exitCode() + " \\|");
    }
  }

  @Test
  void everyLinkLeadsToAFileAndItsHeading() throws IOException {
    List<String> broken = new ArrayList<>();
    for (Path page : pages()) {
      for (MatchResult link :
          Pattern.compile("]\\((?!https?:)([^)#]*)#?([^)]*)\\)")
              .matcher(Files.readString(page))
              .results()
              .toList()) {
        Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        if (!Files.exists(target)
            || !(link.group(2).isEmpty() || anchors(target).contains(link.group(2)))) {
          broken.add(page.getFileName() + ": " + link.group());
        }
      }
    }
    assertThat(broken).isEmpty();
  }

  @Test
  void everyTestThatTheGuaranteesNameExists() throws IOException {
    Map<String, String> sources = testSources();
    List<String> named =
        Pattern.compile("`(\\w+(?:Test|IT)(?:\\.\\w+)?|test_\\w+)`")
            .matcher(Files.readString(DOCS.resolve("guarantees.md")))
            .results()
            .map(name -> name.group(1))
            .toList();

    assertThat(named).isNotEmpty().filteredOn(name -> !isTest(name, sources)).isEmpty();
  }

  private static boolean isTest(String name, Map<String, String> sources) {
    if (name.startsWith("test_")) {
      return sources.values().stream().anyMatch(text -> text.contains("\ndef " + name + "("));
    }
    String[] parts = name.split("\\.", -1);
    String source = sources.get(parts[0] + ".java");
    return source != null && (parts.length == 1 || source.contains("  void " + parts[1] + "("));
  }

  /** The text of each file of tests, by its name. */
  private static Map<String, String> testSources() throws IOException {
    Map<String, String> sources = new HashMap<>();
    for (String tests :
        List.of(
            "solver-bridge/model/src/test",
            "solver-bridge/engines/src/test",
            "cluster-client/src/test",
            "cluster-client/python/tests",
            "cluster-server/src/test",
            "cluster-tool/src/test",
            "distribution/src/test")) {
      try (Stream<Path> files = Files.walk(Prerequisites.checkout().resolve(tests))) {
        for (Path file : files.filter(each -> each.toString().matches(".*\\.(java|py)")).toList()) {
          sources.put(file.getFileName().toString(), Files.readString(file));
        }
      }
    }
    return sources;
  }

  private static List<String> anchors(Path page) throws IOException {
    return Files.readAllLines(page).stream()
        .filter(line -> line.startsWith("#"))
        .map(
            line ->
                line.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").strip().replace(' ', '-'))
        .toList();
  }
}
