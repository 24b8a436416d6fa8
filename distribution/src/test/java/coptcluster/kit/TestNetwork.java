package coptcluster.kit;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.testing.Prerequisites;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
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
    Host host = new Host(name, "10.77.0." + namespaces.size());
    String namespace = prefix + name;
    succeed(List.of(ip, "netns", "add", namespace));
    namespaces.add(namespace);
    configure(hub, "link add name " + name + " type veth peer name eth0 netns " + namespace);
    configure(hub, "link set " + name + " master switch up");
    configure(namespace, "address add " + host.address + "/24 dev eth0");
    configure(namespace, "link set eth0 up");
    configure(namespace, "link set lo up");
    return host;
  }

  private void configure(String namespace, String words) {
    succeed(Stream.concat(Stream.of(ip, "-n", namespace), Stream.of(words.split(" "))).toList());
  }

  private static void succeed(List<String> command) {
    Program.Ended ended = Program.run(new ProcessBuilder(command));
    assertThat(ended.code()).as("%s: %s", command, ended.all()).isZero();
  }

  private void remove() {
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
