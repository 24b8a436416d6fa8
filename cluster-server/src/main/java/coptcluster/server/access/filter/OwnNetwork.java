package coptcluster.server.access.filter;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The addresses that a server with no password serves.
 *
 * @param subnets those of the node's own interfaces, as in {@code 192.0.2.7/24}
 */
public record OwnNetwork(List<String> subnets) {
  /** Loopback, private and link-local ranges, and the shared one that mesh VPNs use. */
  private static final List<String> NOT_PUBLIC =
      List.of(
          "127.0.0.0/8",
          "10.0.0.0/8",
          "172.16.0.0/12",
          "192.168.0.0/16",
          "169.254.0.0/16",
          "100.64.0.0/10",
          "::1/128",
          "fc00::/7",
          "fe80::/10");

  private static final Map<String, AddressRange> PARSED = new ConcurrentHashMap<>();

  /** The range that holds this address, if any does. */
  Optional<String> rangeOf(String address) {
    // Most connections of a lone machine end here, before the parser of addresses is loaded.
    if (address.equals("127.0.0.1")) {
      return Optional.of(NOT_PUBLIC.get(0));
    }
    return AddressRange.single(address)
        .flatMap(
            one ->
                Stream.concat(NOT_PUBLIC.stream(), subnets.stream())
                    .filter(
                        range ->
                            PARSED
                                .computeIfAbsent(
                                    range, text -> AddressRange.parse(text).orElseThrow())
                                .contains(one))
                    .findFirst());
  }
}
