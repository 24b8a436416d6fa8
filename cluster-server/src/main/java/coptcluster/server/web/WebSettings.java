package coptcluster.server.web;

import coptcluster.server.access.AccessSettings;
import coptcluster.server.access.login.LoginSettings;
import coptcluster.settings.IniSection;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * The {@code [Web]} section.
 *
 * @param hostNames by which the port may be asked for, besides localhost and IP addresses
 * @param timeout how long the other side may keep the server waiting
 * @param loginLife how long a login token lasts
 */
public record WebSettings(
    InetSocketAddress address, List<String> hostNames, Duration timeout, Duration loginLife) {
  private static final int DEFAULT_PORT = 7880;

  public static WebSettings read(IniSection web, AccessSettings access) {
    String bind = web.word("Bind", "127.0.0.1");
    InetSocketAddress address =
        new InetSocketAddress(bind, web.integer("Port", DEFAULT_PORT, 0, 65535));
    LoginSettings login = access.login();
    boolean closed =
        !login.password().isEmpty()
            || (login.requireUserKeys() && !login.adminPassword().isEmpty());
    if (address.isUnresolved()) {
      throw web.invalid("Bind", "it is no address or known host name");
    } else if (!address.getAddress().isLoopbackAddress() && (access.tls().isEmpty() || !closed)) {
      throw web.invalid(
          "Bind",
          "beyond this machine the web port needs TLS and a password; set [SSL] CertFile and CertkeyFile and [Main] PassWd, or Bind = 127.0.0.1");
    }
    List<String> names = new ArrayList<>(web.list("HostNames"));
    if (!names.stream().allMatch(name -> name.matches("[\\w.-]+"))) {
      throw web.invalid(
          "HostNames", "write plain names with ; between them, with no port, * or https://");
    }
    names.add(bind);
    return new WebSettings(
        address,
        List.copyOf(names),
        Duration.ofMillis(Math.round(1000 * web.number("Timeout", 20, 0.5, 3_600))),
        Duration.ofMillis(Math.round(3_600_000 * web.number("LoginHours", 12, 0.0001, 8_760))));
  }
}
