package coptcluster.server.access.filter;

import coptcluster.server.scheduling.Who;
import inet.ipaddr.IPAddress;
import java.util.List;
import java.util.Optional;

/**
 * What one set of rules says of a caller. It does no I/O.
 *
 * @param confinement where clients must come from, if nothing else keeps strangers out
 */
public record FilterPolicy(
    FilterMode mode, FilterDocument document, Optional<OwnNetwork> confinement) {
  /** How an administrator lets strangers in. */
  public static final String WAYS_IN =
      "set [Main] PassWd, or RequireUserKeys = true with personal keys, or [Filter] DefaultPolicy = 1 with a [WhiteList]";

  private static final List<ListedRule> LOOPBACK_TOOLS =
      List.of(
          new ListedRule(FilterList.TOOL, 1, FilterRule.parse("127.0.0.1"), true),
          new ListedRule(FilterList.TOOL, 2, FilterRule.parse("::1"), true));

  public FilterPolicy(FilterMode mode, FilterDocument document) {
    this(mode, document, Optional.empty());
  }

  public static boolean isAddress(String text) {
    return AddressRange.single(text).isPresent();
  }

  /** The rules in force. An empty ToolList would lock everyone out, so it stands for loopback. */
  public List<ListedRule> rules(FilterList list) {
    List<ListedRule> rules = document.rules(list);
    return list == FilterList.TOOL && rules.stream().noneMatch(ListedRule::enabled)
        ? LOOPBACK_TOOLS
        : rules;
  }

  /** Whether a client is refused because the server is open and the client is not near it. */
  public boolean isStranger(Who who) {
    return confinement.isPresent() && confinement.get().rangeOf(who.address()).isEmpty();
  }

  public Verdict client(Who who) {
    if (isStranger(who)) {
      return new Verdict(
          false,
          "the server has no password, and the address is outside its own network; " + WAYS_IN);
    }
    FilterList list = mode.whiteListOnly() ? FilterList.WHITE : FilterList.BLACK;
    Verdict listed =
        mode.whyIgnored(list)
            .map(why -> new Verdict(false, why))
            .orElseGet(() -> lookUp(list, who));
    return new Verdict(listed.yes() == mode.whiteListOnly(), listed.reason());
  }

  public Verdict tool(Who who) {
    return lookUp(FilterList.TOOL, who);
  }

  /** Whether anyone at all may run the tool from this address. */
  public boolean admitsToolsFrom(String address) {
    IPAddress source = AddressRange.single(address).orElseThrow();
    return rules(FilterList.TOOL).stream()
        .anyMatch(listed -> listed.enabled() && listed.rule().covers(source));
  }

  /** Whether a node may link without {@code NodePassWd}. */
  public Verdict node(Who who) {
    return AddressRange.single(who.address()).filter(IPAddress::isLoopback).isPresent()
        ? new Verdict(true, "the address is loopback")
        : lookUp(FilterList.NODE, who);
  }

  public Verdict memoryExemption(Who who) {
    return lookUp(FilterList.MEMORY, who);
  }

  private Verdict lookUp(FilterList list, Who who) {
    List<ListedRule> rules = rules(list);
    Optional<IPAddress> address =
        rules.isEmpty() ? Optional.empty() : AddressRange.single(who.address());
    for (ListedRule listed : rules) {
      if (listed.enabled() && address.isPresent() && listed.rule().matches(address.get(), who)) {
        return new Verdict(true, listed + " matches");
      }
    }
    return new Verdict(false, "no " + list + " rule matches");
  }
}
