package coptcluster.server.provision.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import coptcluster.protocol.Scram;
import coptcluster.protocol.Wire;
import coptcluster.server.access.login.KeyRing;
import coptcluster.server.network.Caller;
import coptcluster.server.provision.ProvisionWire;
import coptcluster.server.provision.root.NodeKeys;
import coptcluster.settings.PersonalKey;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyExchangeTest {
  private static final String NAME = "copt-a-b";
  private static final Caller CLAIMED =
      new Caller(Wire.Role.ROLE_NODE, InetAddress.getLoopbackAddress(), NAME, "n1");

  @TempDir Path folder;

  private KeyRing keys;
  private PersonalKey scriptKey;
  private KeyExchange node;

  @BeforeEach
  void submit() {
    keys = new KeyRing(folder.resolve("keys"));
    scriptKey = keys.add(NAME);
    node = new KeyExchange(scriptKey);
  }

  private void deliver(Caller caller, ProvisionWire.OwnKey offer) {
    NodeKeys.exchange(keys, caller, offer);
  }

  private boolean opensARestartedRoot(PersonalKey key) {
    Scram.Verifier stored = new KeyRing(folder.resolve("keys")).find(NAME).orElseThrow().verifier();
    return Scram.derive(key.secret(), stored.salt(), stored.iterations()).verifier().equals(stored);
  }

  private List<Boolean> nextTwoLogins() {
    return Stream.generate(node::forNextLogin).limit(2).map(this::opensARestartedRoot).toList();
  }

  @Test
  void theScriptsKeyIsVoidAfterwardsAndTheNodeStillReturns() {
    assertThat(nextTwoLogins()).containsOnly(true);

    deliver(CLAIMED.asProven(), node.offer());
    node.taken();

    assertThat(opensARestartedRoot(scriptKey)).isFalse();
    assertThat(nextTwoLogins()).containsOnly(true);
  }

  @Test
  void theNodeReturnsWhetherItsOfferOrTheAnswerWasLost() {
    ProvisionWire.OwnKey offer = node.offer();
    assertThat(nextTwoLogins()).contains(true);

    deliver(CLAIMED.asProven(), offer);

    assertThat(nextTwoLogins()).contains(true);
  }

  @Test
  void aBadOfferChangesNothing() {
    assertThatThrownBy(() -> deliver(CLAIMED, node.offer())).hasMessageContaining("only a node");
    assertThatThrownBy(
            () -> deliver(CLAIMED.asProven(), node.offer().toBuilder().clearSalt().build()))
        .hasMessageContaining("size");

    assertThat(opensARestartedRoot(scriptKey)).isTrue();
  }

  @Test
  void aJobThatHasEndedGetsNoNewKey() {
    keys.remove(NAME);

    assertThatThrownBy(() -> deliver(CLAIMED.asProven(), node.offer()))
        .hasMessageContaining("no key to replace");
    assertThat(keys.keys()).isEmpty();
  }
}
