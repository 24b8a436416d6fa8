package coptcluster.server.tree;

import coptcluster.link.Machine;
import coptcluster.protocol.Protocol;
import coptcluster.server.config.ConfigFile;
import coptcluster.server.scheduling.Balance;
import coptcluster.server.scheduling.Measures;
import coptcluster.settings.IniSection;
import coptcluster.settings.ServerAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The keys of {@code [Cluster]}.
 *
 * @param advertise the host, with or without a port, that clients should use; empty to work it out
 */
public record TreeSettings(
    Optional<ServerAddress> parent,
    int parentPort,
    String advertise,
    Set<String> groups,
    Balance balance,
    Measures weights,
    Duration reportInterval) {

  public static TreeSettings read(ConfigFile config) {
    IniSection keys = config.section("Cluster");
    String parent = keys.word("Parent", "");
    int parentPort = keys.integer("PPort", Protocol.DEFAULT_PORT, 1, 65535);
    String advertise = keys.word("Advertise", "");
    for (Map.Entry<String, String> address :
        Map.of("Parent", parent, "Advertise", advertise).entrySet()) {
      if (!address.getValue().isEmpty() && ServerAddress.parse(address.getValue(), 1).isEmpty()) {
        throw keys.invalid(address.getKey(), "it must be host, host:port or [IPv6]:port");
      }
    }
    return new TreeSettings(
        ServerAddress.parse(parent, parentPort),
        parentPort,
        advertise,
        Set.copyOf(keys.list("Groups")),
        keys.choice("Balance", Balance.FEEDBACK),
        weights(keys),
        Duration.ofMillis(Math.round(1000 * keys.number("ReportInterval", 2, 1, 11))));
  }

  private static Measures weights(IniSection keys) {
    Measures usual = Measures.DEFAULT_WEIGHTS;
    Measures weights =
        new Measures(
            keys.number("CpuWeight", usual.cpu(), 0, 1),
            keys.number("MemoryWeight", usual.memory(), 0, 1),
            keys.number("NewJobsWeight", usual.jobs(), 0, 1),
            keys.number("DiskWeight", usual.disk(), 0, 1),
            keys.number("NetworkWeight", usual.network(), 0, 1));
    if (weights.equals(Measures.ZERO)) {
      throw keys.invalid("CpuWeight", "at least one of the five weights must be above 0");
    }
    return weights;
  }

  /** Where clients find this node, until a link shows an address that other hosts reach. */
  public String address(InetSocketAddress bound, String bind) {
    String host = bound.getAddress().isAnyLocalAddress() ? Machine.name() : bind;
    return ServerAddress.parse(advertise, bound.getPort())
        .orElse(new ServerAddress(host, bound.getPort()))
        .toString();
  }
}
