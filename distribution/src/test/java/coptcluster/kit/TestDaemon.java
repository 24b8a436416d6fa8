package coptcluster.kit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import coptcluster.link.Connector;
import coptcluster.link.Exchange;
import coptcluster.link.ServerLink;
import coptcluster.model.run.StopSignal;
import coptcluster.protocol.Messages;
import coptcluster.protocol.Wire;
import coptcluster.session.ClusterSession;
import coptcluster.settings.ClientSettings;
import coptcluster.settings.Credentials;
import coptcluster.settings.ServerAddress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A real {@code copt_cluster} on a free loopback port, with its own folder. Closing it kills it.
 */
public final class TestDaemon implements AutoCloseable {
  /** Keeps the guard on, but out of the way on a machine whose memory is mostly in other use. */
  public static final String LATE_WATERMARKS = "MemSoft = 0.97\nMemHard = 0.98\nMemFatal = 0.99";

  private final Path folder;
  private final Program program;
  private final int port;

  private TestDaemon(Path folder, Program program) {
    this.folder = folder;
    this.program = program;
    this.port = Integer.parseInt(program.awaitOutput("server started at port (\\d+)\\R").group(1));
    write(folder.resolve("client.ini"), "Cluster = 127.0.0.1\nPort = " + port + "\n");
  }

  /** The lines go into its {@code cls.ini}, under {@code [Main]} until one of them is a header. */
  public static TestDaemon start(Path folder, String... lines) {
    return start(folder, Map.of(), lines);
  }

  public static TestDaemon start(Path folder, Map<String, String> environment, String... lines) {
    ProcessBuilder builder = configure(folder, lines);
    builder.environment().putAll(environment);
    return start(folder, builder);
  }

  public static TestDaemon start(Path folder, ProcessBuilder builder) {
    Program program = new Program(builder);
    try {
      return new TestDaemon(folder, program);
    } catch (AssertionError e) {
      program.close();
      throw e;
    }
  }

  /** Writes the {@code cls.ini}, and returns the command that would start a daemon on it. */
  public static ProcessBuilder configure(Path folder, String... lines) {
    List<String> all = new ArrayList<>(List.of("[Main]"));
    for (String standard : List.of("Bind = 127.0.0.1", "Port = 0")) {
      if (Arrays.stream(lines).noneMatch(line -> line.startsWith(standard.substring(0, 6)))) {
        all.add(standard);
      }
    }
    all.addAll(List.of(lines));
    if (all.stream().noneMatch(line -> line.contains("[Memory]"))) {
      all.addAll(List.of("[Memory]", LATE_WATERMARKS));
    }
    Path config = write(folder.resolve("cls.ini"), String.join("\n", all) + "\n");
    ProcessBuilder builder =
        Program.launcher(folder, "copt_cluster", "--config", config.toString());
    // Tests start many daemons, and few of them live long enough to repay the optimising compiler.
    builder.environment().put("COPT_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
    return builder;
  }

  public static Path write(Path file, String text) {
    try {
      Files.createDirectories(file.getParent());
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A loopback port on which nothing listens. */
  public static int closedPort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Holds its {@code cls.ini}, {@code data}, {@code logs} and a {@code client.ini} that finds it.
   */
  public Path folder() {
    return folder;
  }

  public int port() {
    return port;
  }

  public String address() {
    return "127.0.0.1:" + port;
  }

  public Program program() {
    return program;
  }

  /** Settings that find this daemon, with more given as {@code Key=value}. */
  public ClientSettings settings(String... more) {
    Map<String, String> values = new HashMap<>(Map.of("Cluster", address()));
    for (String setting : more) {
      String[] parts = setting.split("=", 2);
      values.put(parts[0], parts[1]);
    }
    return ClientSettings.of(
        values,
        notice -> {
          throw new AssertionError(notice.toString());
        });
  }

  /** A session in the test's own process. */
  public ClusterSession open(String... settings) {
    return ClusterSession.open(settings(settings), notice -> {}, new StopSignal());
  }

  /** Runs the real {@code copt_cmd} in the daemon's folder. */
  public Program.Ended cmd(String... arguments) {
    return Program.run(folder, "copt_cmd", arguments);
  }

  /** Runs the real {@code copt_clstool} against this daemon. */
  public Program.Ended tool(String... arguments) {
    return Program.run(
        folder,
        "copt_clstool",
        Stream.concat(
                Stream.of("-s", "127.0.0.1", "-p", Integer.toString(port)),
                Arrays.stream(arguments))
            .toArray(String[]::new));
  }

  /** A command's JSON answer, without the cost of a process. Its refusal is thrown. */
  public JsonNode command(String name, String... arguments) {
    return command(Credentials.NONE, name, arguments);
  }

  public JsonNode command(Credentials credentials, String name, String... arguments) {
    Wire.Command.Builder command =
        Wire.Command.newBuilder().setName(name).addAllArguments(List.of(arguments)).setJson(true);
    try (ServerLink link =
            Connector.connect(
                new ServerAddress("127.0.0.1", port), Wire.Role.ROLE_TOOL, credentials);
        Exchange exchange = link.ask(Messages.frame(0).setCommand(command))) {
      StringBuilder text = new StringBuilder();
      for (Wire.Frame answer = exchange.next(); !answer.hasDone(); answer = exchange.next()) {
        text.append(answer.getCommandOutput().getText());
      }
      return new ObjectMapper().readTree(text.toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The log file, which unlike the console has whole job ids. */
  public String log() {
    return contentOf(folder.resolve("logs/copt_cluster.log").toFile(), StandardCharsets.UTF_8);
  }

  public void awaitLog(String regex) {
    Program.eventually(regex, () -> Pattern.compile(regex).matcher(log()).find());
  }

  /** A number from {@code getinfo}, such as availableTokens, activeClients or queueSize. */
  public int info(String name) {
    return command("getinfo").required(name).asInt();
  }

  public void awaitInfo(String name, int value) {
    Program.eventually(name + " = " + value, () -> info(name) == value);
  }

  /** The state of each session in {@code getjobs}. */
  public List<String> states() {
    return command("getjobs").findValuesAsText("state");
  }

  /** Libraries run short-lived programs such as uname too, which are no workers. */
  public List<ProcessHandle> workers() {
    return program
        .handle()
        .descendants()
        .filter(child -> child.info().commandLine().orElse("").contains("WorkerMain"))
        .toList();
  }

  public List<Path> spoolFiles() throws IOException {
    try (Stream<Path> files = Files.list(folder.resolve("data/spool"))) {
      return files.toList();
    }
  }

  /** Kills it, and fails the test if it has logged a bug of its own. */
  @Override
  public void close() {
    program.close();
    assertThat(program.output()).doesNotContain("internal error");
  }
}
