package coptcluster.clients;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.kit.FaultyProxy;
import coptcluster.kit.Program;
import coptcluster.kit.TestDaemon;
import coptcluster.model.Names;
import coptcluster.model.format.ModelFiles;
import coptcluster.session.ClusterSession;
import coptcluster.testing.SampleProblems;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.awaitility.core.ConditionTimeoutException;

/** Plays scenarios against one client's driver, which it keeps running. */
final class ScenarioPlayer implements AutoCloseable {
  private static final Pattern SOLVED =
      Pattern.compile("solve done .* job (?:(\\S+)-\\d+|unnamed)\\R");
  private static final Pattern OPENED = Pattern.compile("session (\\S+) opened for");

  private final ScenarioServers servers;
  private final Path folder;
  private final Program driver;
  private int heard;
  private FaultyProxy proxy;
  private CompletableFuture<ClusterSession> rival;
  private String keyLine = "";

  ScenarioPlayer(ScenarioServers servers, Path folder, ProcessBuilder command) throws IOException {
    this.servers = servers;
    this.folder = Files.createDirectories(folder);
    ModelFiles.write(folder.resolve("endless.lp"), SampleProblems.endlessMip(), Names.NONE);
    driver = new Program(command.directory(folder.toFile()).redirectErrorStream(true));
  }

  void play(List<String> steps) throws IOException {
    try {
      for (String step : steps) {
        String[] parts = (step + " ").split(" ", 2);
        take(parts[0], servers.expand(parts[1].strip()));
      }
    } finally {
      keyLine = "";
      CompletableFuture<Void> released = release();
      driver.type("close\n");
      awaitPrinted("close done");
      released.join();
      if (proxy != null) {
        proxy.close();
      }
    }
  }

  private void take(String verb, String rest) throws IOException {
    String[] words = rest.split(" ", -1);
    switch (verb) {
      case "ini" ->
          TestDaemon.write(folder.resolve("client.ini"), keyLine + rest.replace(" | ", "\n"));
      case "key" ->
          keyLine =
              "Key = " + servers.get(rest).command("adduser", "ann").get("key").asText() + "\n";
      case ">" -> driver.type(rest + "\n");
      case "<" -> awaitPrinted(rest);
      case "hold" ->
          rival = CompletableFuture.completedFuture(servers.get(rest).open("WaitTime=30"));
      case "queue" -> {
        TestDaemon server = servers.get(rest);
        rival = CompletableFuture.supplyAsync(() -> server.open("WaitTime=60"));
        server.awaitInfo("queueSize", 1);
      }
      case "release" -> release().join();
      case "await" -> servers.get(words[0]).awaitInfo(words[1], Integer.parseInt(words[2]));
      case "free" -> servers.get(rest).open().close();
      case "ran" -> requireJobs(servers.get(words[0]), Integer.parseInt(words[1]));
      case "tool" ->
          servers.get(words[0]).command(words[1], Arrays.copyOfRange(words, 2, words.length));
      case "signal" -> servers.end(words[0], words[1]);
      case "proxy" -> {
        proxy = new FaultyProxy(0);
        servers.define("proxy", proxy.address());
        proxy.setTarget(servers.get(rest).port());
      }
      case "plan" ->
          proxy.plan(
              FaultyProxy.Fault.valueOf(words[0]), words[1].equals("up"), Long.parseLong(words[2]));
      case "cut" -> proxy.strike(FaultyProxy.Fault.CUT);
      case "sleep", "wake" -> proxy.setAsleep(verb.equals("sleep"));
      case "away", "back" -> proxy.setAway(verb.equals("away"));
      case "limit" -> proxy.limitDownwards(FaultyProxy.Fault.CUT, Long.parseLong(rest));
      case "crash" -> servers.get(rest).workers().forEach(ProcessHandle::destroyForcibly);
      case "gateway" -> proxy.cutWhenIdle(Duration.ofSeconds(Long.parseLong(rest)));
      case "faults" -> assertThat(proxy.faults()).isEqualTo(Integer.parseInt(rest));
      default -> throw new IllegalArgumentException("no step " + verb);
    }
  }

  private void awaitPrinted(String regex) {
    Pattern wanted = Pattern.compile(regex + "|driver crashed");
    try {
      Program.eventually(regex, () -> wanted.matcher(driver.output()).find(heard));
    } catch (ConditionTimeoutException e) {
      throw new AssertionError("no '" + regex + "' in:\n" + driver.output().substring(heard), e);
    }
    Matcher found = wanted.matcher(driver.output());
    assertThat(found.find(heard)).isTrue();
    String passed = driver.output().substring(heard);
    heard = found.end();
    assertThat(found.group()).as(passed).isNotEqualTo("driver crashed");
  }

  /** A job's id is its session's and a number. An unnamed job is of the daemon's latest session. */
  private void requireJobs(TestDaemon daemon, int count) {
    MatchResult solve = last(SOLVED, driver.output()).orElseThrow();
    Optional<String> named = Optional.ofNullable(solve.group(1));
    Program.eventually(
        count + " jobs of the session of " + solve.group().strip(),
        () -> {
          String log = daemon.log();
          return named
              .or(() -> last(OPENED, log).map(opened -> opened.group(1)))
              .map(session -> Pattern.compile("job " + session + "-\\d+ of .* ended"))
              .filter(ended -> ended.matcher(log).results().count() == count)
              .isPresent();
        });
  }

  private static Optional<MatchResult> last(Pattern pattern, String text) {
    return pattern.matcher(text).results().reduce((earlier, later) -> later);
  }

  private CompletableFuture<Void> release() {
    return rival == null
        ? CompletableFuture.completedFuture(null)
        : rival.thenAccept(ClusterSession::close);
  }

  @Override
  public void close() {
    driver.close();
  }
}
