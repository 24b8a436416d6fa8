package coptcluster.server.session;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import coptcluster.protocol.Wire;
import org.junit.jupiter.api.Test;

class SessionSecretTest {
  @Test
  void whatIsForwardedOnlyEndsASessionAndWhatIsKeptDoesNothing() {
    ByteString secret = SessionSecret.generate();
    SessionSecret kept = SessionSecret.of(secret);
    ByteString forwarded =
        Abandonment.of(Wire.ResumeSession.newBuilder().setResumeSecret(secret).build())
            .secretDigest();

    assertThat(kept.matches(secret)).isTrue();
    assertThat(kept.matchesDigest(forwarded)).isTrue();
    assertThat(kept.matches(forwarded)).isFalse();
    assertThat(kept.matches(kept.verifier())).isFalse();
    assertThat(kept.matchesDigest(kept.verifier())).isFalse();
  }
}
