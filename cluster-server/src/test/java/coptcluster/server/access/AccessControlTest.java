package coptcluster.server.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import coptcluster.protocol.Wire;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.command.Commands;
import coptcluster.server.command.Invocation;
import coptcluster.server.command.Reply;
import coptcluster.server.config.ConfigFile;
import coptcluster.server.network.Caller;
import coptcluster.server.network.SecretClaim;
import coptcluster.server.scheduling.Inventory;
import coptcluster.server.scheduling.SchedulerSettings;
import coptcluster.settings.Credentials;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What depends on an address beyond loopback, from which no test can really connect. */
class AccessControlTest {
  private static final Wire.Secret PASSWORD = Wire.Secret.SECRET_PASSWORD;
  private static final Wire.Secret NODE_PASSWORD = Wire.Secret.SECRET_NODE_PASSWORD;

  private static final String STRANGER = "203.0.113.5";

  @TempDir Path folder;
  private final List<AccessControl> started = new ArrayList<>();
  private final Commands commands = new Commands();
  private final TokenDesk desk =
      new TokenDesk(
          "node",
          "localhost:1",
          new Inventory(1, 1, 0, List.of(), "", Set.of()),
          SchedulerSettings.DEFAULTS);

  @AfterEach
  void stopDesk() {
    started.forEach(AccessControl::close);
    desk.close();
  }

  private AccessControl start(String... lines) throws IOException {
    Files.writeString(folder.resolve("clsfilters.ini"), "[NodeList]\n192.0.2.1");
    ConfigFile config = ConfigFile.at(Files.write(folder.resolve("cls.ini"), List.of(lines)));
    started.add(new AccessControl(AccessSettings.read(config), folder, desk, Runnable::run));
    return started.get(started.size() - 1);
  }

  private static Caller caller(Wire.Role role, String address, boolean encrypted)
      throws IOException {
    return new Caller(
        role, InetAddress.getByName(address), "ann", "pc", false, encrypted, SecretClaim.NONE);
  }

  private static Set<Wire.Secret> askedOfNode(
      AccessControl access, String address, Wire.Secret... held) throws IOException {
    return access.admit(caller(Wire.Role.ROLE_NODE, address, false), List.of(held)).keySet();
  }

  private Reply run(String address, boolean encrypted, String name, String argument)
      throws IOException {
    return commands.run(
        new Invocation(caller(Wire.Role.ROLE_TOOL, address, encrypted), name, List.of(argument)));
  }

  @Test
  void aNodeLinksFromLoopbackOrTheNodeList() throws IOException {
    AccessControl access = start();
    assertThat(askedOfNode(access, "127.0.0.1")).isEmpty();
    assertThat(askedOfNode(access, "192.0.2.1")).isEmpty();
    assertThatThrownBy(() -> askedOfNode(access, "192.0.2.2", PASSWORD, NODE_PASSWORD))
        .hasMessageContainingAll("may not link as a node", "[NodeList]", "NodePassWd");
  }

  @Test
  void elsewhereItProvesTheNodePasswordAndEverywhereThePassword() throws IOException {
    AccessControl access = start("[Main]", "PassWd = all", "[Cluster]", "NodePassWd = nodes");
    assertThat(askedOfNode(access, "192.0.2.1", PASSWORD, NODE_PASSWORD)).containsExactly(PASSWORD);
    assertThat(askedOfNode(access, "192.0.2.2", PASSWORD, NODE_PASSWORD))
        .containsExactly(PASSWORD, NODE_PASSWORD);
    assertThatThrownBy(() -> askedOfNode(access, "192.0.2.2", PASSWORD))
        .hasMessageContaining("may not link");
    assertThatThrownBy(() -> askedOfNode(access, "127.0.0.1", NODE_PASSWORD))
        .hasMessageContaining("[Main] PassWd");
    assertThat(access.nodeCredentials())
        .isEqualTo(new Credentials("all", Optional.empty(), "nodes", Optional.empty()));
  }

  @Test
  void aSecretThatWouldCrossTheNetworkInPlainTextIsWarnedOfOrRefused() throws IOException {
    AccessControl access = start();
    access.register(commands);
    Reply exposed = run("192.0.2.2", false, "setpasswd", "one");
    assertThat(exposed.lines().toString())
        .contains("[ Warn] [cluster] the new password crossed the network");
    assertThat(exposed.facts()).containsKey("warnings");
    assertThat(run("192.0.2.2", true, "setpasswd", "two").facts()).doesNotContainKey("warnings");
    assertThat(access.nodeCredentials().password()).isEqualTo("two");

    assertThatThrownBy(() -> run("192.0.2.2", false, "adduser", "ann"))
        .hasMessageContaining("unencrypted");
    assertThat(access.keys().keys()).isEmpty();
    assertThat(run("192.0.2.2", true, "adduser", "ann").facts()).containsKey("key");
  }

  private static String checkAccess(Commands commands) throws IOException {
    return commands
        .run(
            new Invocation(
                caller(Wire.Role.ROLE_TOOL, "127.0.0.1", false),
                "checkaccess",
                List.of(STRANGER, "ann@pc")))
        .lines()
        .toString();
  }

  @Test
  void anOpenServerRefusesStrangersUntilItHasAPassword() throws IOException {
    AccessControl access = start();
    access.register(commands);
    Caller stranger = caller(Wire.Role.ROLE_CLIENT, STRANGER, false);

    assertThat(access.admit(caller(Wire.Role.ROLE_CLIENT, "10.1.2.3", false), List.of())).isEmpty();
    assertThatThrownBy(() -> access.admit(stranger, List.of(PASSWORD)))
        .hasMessageContainingAll("only its own network", "[Main] PassWd", "[WhiteList]");
    assertThat(checkAccess(commands)).contains("client: refused", "outside its own network");

    run("127.0.0.1", false, "setpasswd", "pencil");
    assertThat(access.admit(stranger, List.of(PASSWORD))).containsOnlyKeys(PASSWORD);
    assertThat(checkAccess(commands)).contains("client: admitted");

    run("127.0.0.1", false, "setpasswd", "");
    run("127.0.0.1", false, "addblackrule", "10.6.6.6");
    assertThat(checkAccess(commands)).contains("client: refused");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[Main]\nPassWd = pencil",
        "[Main]\nRequireUserKeys = true",
        "[Filter]\nDefaultPolicy = 1"
      })
  void aServerThatKnowsItsUsersAdmitsThemFromAnywhere(String setting) throws IOException {
    start(setting).register(commands);
    run("127.0.0.1", false, "addwhiterule", STRANGER);

    assertThat(checkAccess(commands)).contains("client: admitted");
  }

  @Test
  void withNoAdminPasswordOnlyAChildThatCouldRunTheToolSeesJobs() throws IOException {
    AccessControl access = start();

    assertThat(access.showsJobsTo(caller(Wire.Role.ROLE_NODE, "127.0.0.1", false))).isTrue();
    assertThat(access.showsJobsTo(caller(Wire.Role.ROLE_NODE, "192.0.2.1", false))).isFalse();
  }

  @Test
  void warnsOfABindAddressThatLocksTheAdministratorOut() throws IOException {
    AccessControl access = start("[Main]", "PassWd = all");

    assertThat(access.notices(InetAddress.getByName("192.0.2.7")).toString())
        .contains("would connect from 192.0.2.7, which [ToolList] does not admit");
    assertThat(access.notices(InetAddress.getByName("127.0.0.2"))).isEmpty();
  }

  @Test
  void saysThatAPortIsOpenToItsNetwork() throws IOException {
    InetAddress everywhere = InetAddress.getByName("0.0.0.0");
    assertThat(start().notices(everywhere).toString()).contains("there is no password");
    assertThat(start().notices(InetAddress.getLoopbackAddress())).isEmpty();
    assertThat(start("[Main]", "PassWd = a#b").notices(everywhere)).isEmpty();
    assertThat(start("[Main]", "PassWd = a # b").notices(everywhere).toString())
        .contains("looks like a comment");
  }
}
