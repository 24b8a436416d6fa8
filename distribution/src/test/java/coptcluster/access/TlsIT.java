package coptcluster.access;

import static coptcluster.kit.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import coptcluster.kit.RunningSolve;
import coptcluster.kit.TestDaemon;
import coptcluster.model.ErrorCode;
import coptcluster.model.SolveStatus;
import coptcluster.run.RemoteModel;
import coptcluster.server.access.AccessSettings;
import coptcluster.server.config.ConfigFile;
import coptcluster.session.ClusterSession;
import coptcluster.testing.SampleProblems;
import io.netty.pkitesting.X509Bundle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsIT {
  @TempDir Path folder;
  private TestAuthority authority;

  @BeforeEach
  void createAuthority() throws Exception {
    authority = new TestAuthority(folder, "ours");
  }

  private static String[] with(List<String> lines, String... more) {
    return Stream.concat(Arrays.stream(more), lines.stream()).toArray(String[]::new);
  }

  @Test
  void servesOnlyThoseWhoCanVerifyIt() throws Exception {
    List<String> own = authority.issue("server", TestAuthority.valid());
    try (TestDaemon daemon = TestDaemon.start(folder, with(own, "PassWd = pencil", "[SSL]"))) {
      try (ClusterSession session = daemon.open(authority.caFile(), "Passwd=pencil")) {
        RunningSolve.solveSmall(session);
        // Megabytes in both directions, so that back-pressure passes through TLS.
        RunningSolve large =
            RunningSolve.start(
                new RemoteModel(session), RunningSolve.task(SampleProblems.wideLp(100_000)));
        assertThat(large.result().summary().status()).isEqualTo(SolveStatus.OPTIMAL);
      }
      assertRefused(ErrorCode.TLS, () -> daemon.open("Passwd=pencil"))
          .hasMessageContaining("takes only TLS");
      assertRefused(ErrorCode.LOGIN_FAILED, () -> daemon.open(authority.caFile()));
      String stranger = new TestAuthority(folder, "theirs").caFile();
      assertRefused(ErrorCode.TLS, () -> daemon.open(stranger))
          .hasMessageContaining("is not trusted");
      assertRefused(
              ErrorCode.TLS,
              () -> daemon.open(authority.caFile(), "Cluster=localhost:" + daemon.port()))
          .hasMessageContaining("is not made out to that server");

      assertThat(daemon.tool("--ca-file", "ours.crt", "-x", "pencil", "getinfo").out())
          .contains("general info");
      Files.writeString(folder.resolve("client.ini"), "CaFile = ours.crt");
      assertThat(daemon.tool("-x", "pencil", "getinfo").out())
          .contains("using the TLS files of", "general info");
      assertThat(Files.readString(folder.resolve("logs/audit.log")))
          .contains("takes only TLS", "TLS failed");
    }
  }

  @Test
  void anExpiredCertificateIsRefusedEvenIfItIsTrustedItself() throws Exception {
    List<String> own = authority.issue("server", TestAuthority.expired());
    try (TestDaemon daemon = TestDaemon.start(folder, with(own, "NumToken = 0", "[SSL]"))) {
      daemon.program().awaitOutput("is valid only until");
      for (String trusted : List.of(authority.caFile(), "CaFile=" + folder.resolve("server.crt"))) {
        assertRefused(ErrorCode.TLS, () -> daemon.open(trusted))
            .hasMessageContaining("has expired");
      }
    }
  }

  @Test
  void canRequireClientCertificates() throws Exception {
    String trust = authority.caFile();
    List<String> own = authority.issue("server", TestAuthority.valid());
    try (TestDaemon daemon =
        TestDaemon.start(folder, with(own, "[SSL]", trust, "RequireClientCert = true"))) {
      daemon.open(with(authority.issue("good", TestAuthority.valid()), trust)).close();
      assertRefused(ErrorCode.TLS, () -> daemon.open(trust))
          .hasMessageContaining("wants a valid client certificate");
      List<String> foreign =
          new TestAuthority(folder, "theirs").issue("foreign", TestAuthority.valid());
      assertRefused(ErrorCode.TLS, () -> daemon.open(with(foreign, trust)))
          .hasMessageContaining("wants a valid client certificate");
      List<String> forged =
          new TestAuthority(Files.createDirectory(folder.resolve("namesake")), "ours")
              .issue("forged", TestAuthority.valid());
      for (List<String> bad : List.of(forged, authority.issue("old", TestAuthority.expired()))) {
        // Several times, since the server's alert races with what the client still sends.
        for (int each = 0; each < 5; each++) {
          assertRefused(ErrorCode.TLS, () -> daemon.open(with(bad, trust)))
              .hasMessageContaining("refused the certificate");
        }
      }
    }
  }

  private AccessSettings read(String... lines) throws IOException {
    return AccessSettings.read(
        ConfigFile.at(
            Files.writeString(folder.resolve("cls.ini"), "[SSL]\n" + String.join("\n", lines))));
  }

  @Test
  void filesThatCannotServeStopTheStart() throws Exception {
    List<String> one = authority.issue("one", TestAuthority.valid());
    List<String> two = authority.issue("two", TestAuthority.valid());
    assertThatThrownBy(() -> read(one.get(0), two.get(1)))
        .hasMessageContaining("is not the EC key of");
    assertThatThrownBy(() -> read(one.get(0))).hasMessageContaining("set both or neither");
    assertThatThrownBy(() -> read(authority.caFile()))
        .hasMessageContaining("would speak plain text");
    assertThatThrownBy(() -> read(with(one, "RequireClientCert = true")))
        .hasMessageContaining("it needs CaFile");
    assertThatThrownBy(() -> read("CertFile = one.key", one.get(1)))
        .hasMessageContaining("no PEM certificate");
    assertThatThrownBy(() -> read(one.get(0), "CertkeyFile = one.crt"))
        .hasMessageContaining("openssl pkey");
  }

  @Test
  void readsAnRsaKeyInTheOlderFormWithWindowsLineEnds() throws Exception {
    X509Bundle bundle =
        TestAuthority.valid().rsa2048().setIsCertificateAuthority(true).buildSelfSigned();
    List<String> own = authority.write("rsa", bundle);
    byte[] pkcs8 = bundle.getKeyPair().getPrivate().getEncoded();
    String pkcs1 =
        Base64.getMimeEncoder().encodeToString(Arrays.copyOfRange(pkcs8, 26, pkcs8.length));
    Files.writeString(
        folder.resolve("rsa.key"),
        "\uFEFF-----BEGIN RSA PRIVATE KEY-----\r\n"
            + pkcs1
            + "\r\n-----END RSA PRIVATE KEY-----\r\n");
    assertThat(read(with(own)).tls().orElseThrow().certificate()).contains(bundle.getCertificate());
  }
}
