package coptcluster.server.access;

import io.netty.util.NetUtil;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.List;

/** Reads the subnets of this machine's interfaces. */
final class Subnets {
  /** Some VPN adapters report a prefix that takes in much of the internet, and is no subnet. */
  private static final int SHORTEST_PREFIX = 8;

  private Subnets() {}

  /**
   * Each as {@code address/prefix}. None if the system does not tell, which admits fewer clients.
   */
  static List<String> read() {
    try {
      return NetworkInterface.networkInterfaces()
          .flatMap(device -> device.getInterfaceAddresses().stream())
          .filter(
              bound ->
                  bound.getNetworkPrefixLength() >= SHORTEST_PREFIX
                      && bound.getNetworkPrefixLength()
                          <= bound.getAddress().getAddress().length * Byte.SIZE)
          .map(
              bound ->
                  NetUtil.bytesToIpAddress(bound.getAddress().getAddress())
                      + "/"
                      + bound.getNetworkPrefixLength())
          .toList();
    } catch (SocketException e) {
      return List.of();
    }
  }
}
