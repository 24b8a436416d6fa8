package coptcluster.protocol;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import coptcluster.fake.RecoveryCases;
import coptcluster.fake.RecoveryCases.Case;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DeflatedFramesTest {
  private static final ByteString ZEROS = ByteString.copyFrom(new byte[8_000]);

  private static Wire.Frame data(Random random, int length, int alphabet) {
    byte[] bytes = new byte[length];
    for (int at = 0; at < length; at++) {
      bytes[at] = (byte) random.nextInt(alphabet);
    }
    return Messages.frame(7)
        .setData(Wire.Data.newBuilder().setData(ByteString.copyFrom(bytes)))
        .build();
  }

  static List<Case> cases() throws IOException {
    return RecoveryCases.table("compression-cases.txt", "inflate");
  }

  @ParameterizedTest
  @MethodSource("cases")
  void inflatesAsEveryClientMust(Case given) {
    String result;
    try {
      result =
          new String(
              DeflatedFrames.inflate(HexFormat.of().parseHex(given.text("bytes"))), US_ASCII);
    } catch (ProtocolException e) {
      result = e.getMessage();
    }
    assertThat(result).contains(given.text("result"));
  }

  @Test
  void aFrameComesBackAsItWasOrNotAtAll() throws IOException {
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      Wire.Frame frame = data(random, random.nextInt(4_096, 140_000), random.nextInt(1, 40));
      byte[] packed = DeflatedFrames.deflate(frame).orElseThrow();
      assertThat(DeflatedFrames.inflate(packed)).as("seed %d", seed).isEqualTo(frame.toByteArray());

      packed[random.nextInt(packed.length)] ^= (byte) (1 << random.nextInt(8));
      try {
        // A bit of padding, or the distance to an equal text, may change without harm.
        assertThat(DeflatedFrames.inflate(packed))
            .as("seed %d", seed)
            .isEqualTo(frame.toByteArray());
      } catch (ProtocolException e) {
        assertThat(e).hasMessageContaining("a compressed frame");
      }
    }
  }

  @Test
  void noiseStaysPlain() {
    assertThat(DeflatedFrames.deflate(data(new Random(1), 100_000, 256))).isEmpty();
  }

  @Test
  void theLimitIsThatOfAPlainFrameWhateverTheSenderClaims() throws IOException {
    Wire.Frame largest = data(new Random(1), Protocol.MAX_FRAME_BYTES - 11, 1);
    assertThat(DeflatedFrames.inflate(DeflatedFrames.deflate(largest).orElseThrow()))
        .hasSize(Protocol.MAX_FRAME_BYTES);

    byte[] bomb = DeflatedFrames.deflate(data(new Random(1), 4 << 20, 1)).orElseThrow();
    assertThatThrownBy(() -> DeflatedFrames.inflate(bomb)).hasMessageContaining("over the limit");
    ByteBuffer.wrap(bomb).putInt(Protocol.MAX_FRAME_BYTES);
    assertThatThrownBy(() -> DeflatedFrames.inflate(bomb)).hasMessageContaining("damaged");
  }

  @Test
  void onlyLargeFramesWithoutSecretsSuit() {
    Wire.OpenSession none = Wire.OpenSession.getDefaultInstance();
    assertThat(DeflatedFrames.suits(submit(none.toBuilder()))).isTrue();
    assertThat(
            List.of(
                data(new Random(1), 4_000, 1),
                submit(none.toBuilder().setAllocationSecret("secret")),
                submit(none.toBuilder().setTicket("secret")),
                submit(none.toBuilder().addLenders(Wire.ResumeSession.getDefaultInstance())),
                Messages.frame(1).setNode(ZEROS).build(),
                Messages.frame(1)
                    .setResumeSession(Wire.ResumeSession.newBuilder().setResumeSecret(ZEROS))
                    .build()))
        .noneMatch(DeflatedFrames::suits);
  }

  private static Wire.Frame submit(Wire.OpenSession.Builder wishes) {
    return Messages.frame(1)
        .setSubmit(Wire.Submit.newBuilder().setWishes(wishes).setData(ZEROS))
        .build();
  }

  @Test
  void aMachinesOwnAddressIsLoopbackToo() throws IOException {
    InetAddress own = InetAddress.getByName("192.0.2.1");
    assertThat(DeflatedFrames.isLoopback(own, own)).isTrue();
    assertThat(DeflatedFrames.isLoopback(own, InetAddress.getByName("127.0.0.2"))).isTrue();
    assertThat(DeflatedFrames.isLoopback(own, InetAddress.getByName("192.0.2.2"))).isFalse();
  }
}
