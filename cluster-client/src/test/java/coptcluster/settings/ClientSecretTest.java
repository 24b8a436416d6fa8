package coptcluster.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import coptcluster.protocol.Signatures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClientSecretTest {
  private static final ByteString MESSAGE = ByteString.copyFromUtf8("a login");

  @TempDir Path folder;

  @Test
  void clientsThatStartTogetherEndUpWithOnePrivateSecret() throws IOException {
    Path file = folder.resolve("new/coptcluster/secret");

    assertThat(
            IntStream.range(0, 8)
                .parallel()
                .mapToObj(unused -> ClientSecret.keptIn(file).publicKey())
                .distinct())
        .singleElement()
        .matches(key -> key.size() == Signatures.KEY_BYTES);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    assertThat(file.getParent().toFile().list()).containsExactly("secret");
  }

  @Test
  void onlyTheSecretSignsForItsKey() {
    ClientSecret own = ClientSecret.keptIn(folder.resolve("own"));
    ClientSecret other = ClientSecret.keptIn(folder.resolve("other"));

    assertThat(Signatures.verifies(own.publicKey(), MESSAGE, own.sign(MESSAGE))).isTrue();
    assertThat(Signatures.verifies(own.publicKey(), MESSAGE, other.sign(MESSAGE))).isFalse();
    assertThat(Signatures.verifies(own.publicKey(), MESSAGE.substring(1), own.sign(MESSAGE)))
        .isFalse();
    assertThat(Signatures.verifies(own.publicKey(), MESSAGE, ByteString.EMPTY)).isFalse();
  }

  @Test
  void aCopyFromAnotherMachineIsTheSameSecret() throws IOException {
    Path file = folder.resolve("secret");
    ByteString key = ClientSecret.keptIn(file).publicKey();
    String wrapped =
        new StringBuilder(Files.readString(file).strip()).insert(80, "\r\n").toString();
    Files.writeString(file, "\uFEFF " + wrapped.toUpperCase(Locale.ROOT) + "\r\n\r\n");

    assertThat(ClientSecret.keptIn(file).publicKey()).isEqualTo(key);
  }

  @Test
  void aDamagedSecretIsNamedAndNeverReplaced() throws IOException {
    Path file = Files.writeString(folder.resolve("secret"), "abc");

    assertThatThrownBy(Credentials.NONE.withClientSecret(ClientSecret.keptIn(file))::provingSecret)
        .hasMessageContaining(file + " is damaged");
    assertThat(file).hasContent("abc");
  }

  @Test
  void withNowhereToKeepOneAClientGoesWithout() throws IOException {
    ClientSecret none =
        ClientSecret.keptIn(Files.createFile(folder.resolve("file")).resolve("secret"));

    assertThat(Credentials.NONE.withClientSecret(none).provingSecret().provesSecret()).isFalse();
    assertThat(none.warning().orElseThrow().toString()).contains("no secret", "XDG_CONFIG_HOME");
  }

  @Test
  void itLiesWhereThePlatformKeepsSettings() {
    assertThat(ClientSecret.file(Map.of("XDG_CONFIG_HOME", "/x", "HOME", "/h"), "Mac OS X", "/a"))
        .contains(Path.of("/x/coptcluster/secret"));
    assertThat(
            ClientSecret.file(Map.of("XDG_CONFIG_HOME", "relative", "HOME", "/h"), "Linux", "/a"))
        .contains(Path.of("/h/.config/coptcluster/secret"));
    assertThat(ClientSecret.file(Map.of(), "Mac OS X", "/a"))
        .contains(Path.of("/a/Library/Application Support/coptcluster/secret"));
    assertThat(ClientSecret.file(Map.of("APPDATA", "/r", "HOME", "/h"), "Windows 11", "/a"))
        .contains(Path.of("/r/coptcluster/secret"));
    assertThat(ClientSecret.file(Map.of(), "Linux", "?")).isEmpty();
  }
}
