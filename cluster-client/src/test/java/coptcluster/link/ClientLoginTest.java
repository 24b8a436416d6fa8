package coptcluster.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import coptcluster.protocol.Scram;
import coptcluster.protocol.Wire;
import coptcluster.settings.Credentials;
import coptcluster.settings.Notice;
import coptcluster.settings.PersonalKey;
import coptcluster.settings.ServerAddress;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ClientLoginTest {
  private static final ServerAddress SERVER = new ServerAddress("localhost", 1);
  private static final Wire.Secret PASSWORD = Wire.Secret.SECRET_PASSWORD;
  private static final Scram.Verifier VERIFIER = Scram.newVerifier(PASSWORD, "pencil");

  private final List<Notice> notices = new ArrayList<>();

  private static ClientLogin login(Credentials credentials) {
    return new ClientLogin(Connector.hello(Wire.Role.ROLE_CLIENT), credentials);
  }

  private static Wire.Challenge challenge(int iterations) {
    return Wire.Challenge.newBuilder()
        .setNonce(Scram.random(Scram.NONCE_BYTES))
        .addDemands(
            Wire.Demand.newBuilder()
                .setSecret(PASSWORD)
                .setSalt(VERIFIER.salt())
                .setIterations(iterations))
        .build();
  }

  private void check(ClientLogin login, ByteString... signatures) {
    login.check(
        Wire.Welcome.newBuilder().addAllSignatures(List.of(signatures)).build(),
        SERVER,
        notices::add);
  }

  @Test
  void aServerThatAsksMustProveItselfAfresh() throws IOException {
    ClientLogin login = login(new Credentials("pencil"));
    Wire.Challenge challenge = challenge(VERIFIER.iterations());
    login.answer(challenge);
    ByteString signature = VERIFIER.signature(Scram.transcript(login.hello(), challenge, PASSWORD));
    check(login, signature);
    assertThat(notices).isEmpty();
    assertThatThrownBy(() -> check(login)).hasMessageContaining("did not prove");

    ClientLogin later = login(new Credentials("pencil"));
    later.answer(challenge);
    assertThatThrownBy(() -> check(later, signature)).hasMessageContaining("did not prove");
  }

  @Test
  void tooLittleOrTooMuchStretchingGetsNoProof() {
    for (int iterations :
        new int[] {0, Scram.PASSWORD_ITERATIONS - 1, Scram.MAX_ITERATIONS + 1, -1}) {
      assertThatThrownBy(() -> login(new Credentials("pencil")).answer(challenge(iterations)))
          .isInstanceOf(ProtocolException.class);
    }
  }

  @Test
  void anUnaskedPasswordIsAWarningAndAnUnaskedKeyARefusal() {
    check(login(Credentials.NONE));
    assertThat(notices).isEmpty();
    check(login(new Credentials("pencil")));
    assertThat(notices.toString()).contains("[ Warn] localhost:1 asks for no password");
    Credentials key =
        new Credentials("", Optional.of(PersonalKey.generate("ann")), "", Optional.empty());
    assertThatThrownBy(() -> check(login(key))).hasMessageContaining("did not prove");
  }
}
