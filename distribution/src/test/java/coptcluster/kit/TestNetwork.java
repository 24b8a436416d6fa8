package coptcluster.kit;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.testing.Prerequisites;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Hosts on one switch. Each is a network namespace of the test's own, and so is the switch, so no
 * packet can reach the machine's network. Closing it removes them all.
 */
public final class TestNetwork implements AutoCloseable {
  private final String ip = Prerequisites.program("ip").toString();
  private final String prefix = "copt-test-" + UUID.randomUUID() + "-";
  private final String hub = prefix + "switch";
  private final List<String> namespaces = new CopyOnWriteArrayList<>();
  private final List<Program> cables = new CopyOnWriteArrayList<>();

  /** A namespace outlives its maker, so a build that is stopped must remove it too. */
  private final Thread removal = new Thread(this::remove);

  /** One machine with one cable. */
  public final class Host {
    private final String name;
    private final String address;

    private Host(String name, String address) {
      this.name = name;
      this.address = address;
    }

    public String address() {
      return address;
    }

    /** Makes a command run on this host. */
    public ProcessBuilder run(ProcessBuilder builder) {
      builder.command().addAll(0, List.of(ip, "netns", "exec", prefix + name));
      return builder;
    }

    /** Pulls its cable out of the switch, or puts it back. No connection is told. */
    public void setPlugged(boolean plugged) {
      configure(hub, "link set " + name + (plugged ? " up" : " down"));
    }

    /** Slows its cable down, in both directions. */
    public void limit(int megabitsPerSecond) {
      throttle(prefix + name, "eth0", megabitsPerSecond);
      throttle(hub, name, megabitsPerSecond);
    }

    /** Slows down what its programs send to each other. */
    public void limitLoopback(int megabitsPerSecond) {
      throttle(prefix + name, "lo", megabitsPerSecond);
    }

    /** Has a sender on this host meet a slow cable after 128 KB, and not only after megabytes. */
    public void shrinkSendBuffers() {
      String setting = "echo 4096 16384 131072 > /proc/sys/net/ipv4/tcp_wmem";
      succeed(run(new ProcessBuilder("sh", "-c", setting)).command());
    }

    /** What has passed {@code eth0} or {@code lo} so far. The direction is "tx" or "rx". */
    public long bytes(String device, String direction) {
      ProcessBuilder show =
          new ProcessBuilder(ip, "-n", prefix + name, "-s", "-j", "link", "show", device);
      return Program.run(show).json().requiredAt("/0/stats64/" + direction + "/bytes").asLong();
    }
  }

  /** Skips the test where namespaces cannot be made. */
  public TestNetwork() {
    Program.Ended made = Program.run(new ProcessBuilder(ip, "netns", "add", hub));
    Prerequisites.require(made.code() == 0, "the right to make network namespaces: " + made.all());
    namespaces.add(hub);
    Runtime.getRuntime().addShutdownHook(removal);
    try {
      configure(hub, "link add name switch up type bridge");
    } catch (AssertionError e) {
      close();
      throw e;
    }
  }

  /** The name is one word of at most 15 letters. */
  public Host add(String name) {
    return add(
        name,
        namespace ->
            configure(
                hub, "link add name " + name + " type veth peer name eth0 netns " + namespace));
  }

  /** A host at the end of a slow cable that also delays each packet. It needs Python. */
  public Host addDistant(String name, int megabitsPerSecond, int roundTripMillis) {
    Prerequisites.require(Files.exists(Path.of("/dev/net/tun")), "/dev/net/tun");
    Path script =
        Prerequisites.checkout().resolve("distribution/src/test/resources/distant-link.py");
    ProcessBuilder command =
        new ProcessBuilder(ip, "netns", "exec", hub, Prerequisites.program("python3").toString());
    command
        .command()
        .addAll(
            List.of(script.toString(), "" + megabitsPerSecond, "" + roundTripMillis, name, "eth0"));
    Program cable = new Program(command);
    cables.add(cable);
    cable.awaitOutput("ready");
    return add(name, namespace -> configure(hub, "link set eth0 netns " + namespace));
  }

  /** {@code layCable} gives the switch a device of this name, and the host's namespace eth0. */
  private Host add(String name, Consumer<String> layCable) {
    Host host = new Host(name, "10.77.0." + namespaces.size());
    String namespace = prefix + name;
    succeed(List.of(ip, "netns", "add", namespace));
    namespaces.add(namespace);
    layCable.accept(namespace);
    configure(hub, "link set " + name + " master switch up");
    configure(namespace, "address add " + host.address + "/24 dev eth0");
    configure(namespace, "link set eth0 up");
    configure(namespace, "link set lo up");
    return host;
  }

  private void configure(String namespace, String words) {
    succeed(Stream.concat(Stream.of(ip, "-n", namespace), Stream.of(words.split(" "))).toList());
  }

  private static void throttle(String namespace, String device, int megabitsPerSecond) {
    String tc = Prerequisites.program("tc").toString();
    String words =
        "qdisc replace dev %s root tbf rate %dmbit burst 128k latency 50ms"
            .formatted(device, megabitsPerSecond);
    succeed(Stream.concat(Stream.of(tc, "-n", namespace), Stream.of(words.split(" "))).toList());
  }

  private static void succeed(List<String> command) {
    Program.Ended ended = Program.run(new ProcessBuilder(command));
    assertThat(ended.code()).as("%s: %s", command, ended.all()).isZero();
  }

  private void remove() {
    cables.forEach(Program::close);
    // All are tried before any failure is reported.
    List<Program.Ended> ends =
        namespaces.stream()
            .map(name -> Program.run(new ProcessBuilder(ip, "netns", "delete", name)))
            .toList();
    assertThat(ends).allMatch(ended -> ended.code() == 0);
  }

  @Override
  public void close() {
    Runtime.getRuntime().removeShutdownHook(removal);
    remove();
  }
}
