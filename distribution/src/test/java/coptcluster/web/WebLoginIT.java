package coptcluster.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import coptcluster.access.TestAuthority;
import coptcluster.kit.Program;
import coptcluster.kit.TestDaemon;
import coptcluster.model.ErrorCode;
import java.io.ByteArrayInputStream;
import java.io.UncheckedIOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WebLoginIT {
  @TempDir Path folder;

  @Test
  void eachSeesOnlyWhatTheirLoginAllows() throws Exception {
    try (TestDaemon daemon =
        TestDaemon.start(folder, "PassWd = pencil", "AdminPassWd = chalk", WebClient.SECTION)) {
      WebClient nobody = WebClient.of(daemon);
      WebClient admin = nobody.as("root:chalk").withToken();
      WebClient alice =
          nobody.as(admin.command("adduser", "alice").required("key").asText()).withToken();
      WebClient bob = nobody.as("bob:pencil").withToken();
      String job = alice.submit("secret.lp", WebModels.small());
      alice.get("jobs/" + job + "?wait=60").json();

      List<String> open = new ArrayList<>();
      for (Map.Entry<String, JsonNode> path : nobody.api().required("paths").properties()) {
        for (String method : List.of("get", "post", "delete")) {
          String target = path.getKey().replace("{id}", job).replace("{name}", "getinfo");
          if (path.getValue().has(method)
              && nobody
                      .send(
                          nobody
                              .request(target)
                              .method(
                                  method.toUpperCase(Locale.ROOT),
                                  HttpRequest.BodyPublishers.noBody()))
                      .status()
                  != 401) {
            open.add(target);
          }
        }
      }
      assertThat(open).containsExactly("/healthz", "/readyz");

      for (String path : List.of("jobs/%", "jobs/%/log", "jobs/%/solution", "events?job=%")) {
        bob.get(path.replace("%", job)).assertRefused(404, ErrorCode.NOT_FOUND);
      }
      bob.post("jobs/" + job + "/cancel", "").assertRefused(404, ErrorCode.NOT_FOUND);
      String none = job.replaceAll("b\\d+$", "b9");
      assertThat(bob.get("jobs/" + job).text().replace(job, none))
          .as("another's job looks like none")
          .isEqualTo(bob.get("jobs/" + none).text());
      admin.command("drain");
      alice.submit("waiting.lp", WebModels.small());
      for (String list : List.of("jobs?user=alice", "history?user=alice", "queue")) {
        assertThat(bob.get(list).json().findValuesAsText("user")).isEmpty();
        assertThat(alice.get(list).json().findValuesAsText("user")).contains("alice");
        assertThat(admin.get(list).json().findValuesAsText("user")).contains("alice");
      }
      assertThat(alice.get("jobs/" + job + "/solution").text()).contains("open_north");
      bob.post("commands/getinfo", "").assertRefused(403, ErrorCode.FORBIDDEN);
      alice.post("commands/getinfo", "").assertRefused(403, ErrorCode.FORBIDDEN);
      for (String wrong : List.of("bob:Pencil", "alice:pencil", "alice:" + "0".repeat(48))) {
        nobody.as(wrong).get("jobs").assertRefused(401, ErrorCode.LOGIN_FAILED);
      }

      admin.command("addblackrule", "127.0.0.1+bob@web");
      bob.get("jobs").assertRefused(403, ErrorCode.FILTERED);
      WebClient carol = nobody.as("carol:pencil").withToken();
      admin.command("setpasswd", "crayon");
      carol.get("jobs").assertRefused(401, ErrorCode.LOGIN_FAILED);
      try (Stream<String> events = alice.events("")) {
        admin.command("deluser", "alice");
        assertThatThrownBy(events::count).isInstanceOf(UncheckedIOException.class);
      }
      alice.get("jobs").assertRefused(401, ErrorCode.LOGIN_FAILED);
      for (String list : List.of("jobs", "history", "queue")) {
        assertThat(nobody.as("alice:crayon").get(list).json().findValuesAsText("user"))
            .as("what one who only claims the name sees of " + list)
            .isEmpty();
      }
      admin.send(admin.request("login").DELETE()).json();
      admin.get("jobs").assertRefused(401, ErrorCode.LOGIN_FAILED);
      assertThat(folder.resolve("logs/audit.log"))
          .content()
          .contains("wrong password or personal key")
          .doesNotContain("crayon", "chalk", "Pencil");
    }
  }

  @Test
  void namesakesInTwoBrowsersKeepTheirJobsApart() throws Exception {
    try (TestDaemon daemon =
        TestDaemon.start(folder, "NumToken = 0", "AdminPassWd = chalk", WebClient.SECTION)) {
      WebClient curl = WebClient.of(daemon);
      WebClient browser = curl.withSecret("1".repeat(64));
      WebClient owner = browser.withToken();
      String cancelled = owner.submit("first.lp", WebModels.small());
      owner.post("jobs/" + cancelled + "/cancel", "").json();
      String job = owner.submit("second.lp", WebModels.small());
      String bare = curl.submit("third.lp", WebModels.small());

      for (String list : List.of("jobs", "history", "queue")) {
        assertThat(browser.get(list).json().findValuesAsText("job"))
            .isNotEmpty()
            .isSubsetOf(cancelled, job);
        for (WebClient other :
            List.of(curl, curl.withSecret("2".repeat(64)).withToken(), browser.as("bob:"))) {
          assertThat(other.get(list).json().findValuesAsText("job")).isEmpty();
        }
      }
      curl.post("jobs/" + job + "/cancel", "").assertRefused(403, ErrorCode.FORBIDDEN);
      assertThat(curl.post("jobs/" + bare + "/cancel", "").json().required("status").asText())
          .isEqualTo("INTERRUPTED");
      curl.withSecret("guessable").get("jobs").assertRefused(400, ErrorCode.INVALID);

      curl.as("root:chalk").command("settoken", "1");
      assertThat(daemon.cmd("wait", job).code()).isZero();
      assertThat(daemon.cmd("fetch", job, "--sol", "plan.sol").code()).isZero();
      assertThat(folder.resolve("plan.sol")).content().contains("open_north");
    }
  }

  @Test
  void beyondLoopbackItNeedsTlsAndAPassword() throws Exception {
    String tls =
        "[SSL]\n"
            + String.join(
                "\n", new TestAuthority(folder, "ours").issue("server", TestAuthority.valid()));
    for (String access : List.of("PassWd = pencil", tls, "PassWd = pencil\n" + tls)) {
      Files.writeString(folder.resolve("cls.ini"), "[Web]\nBind = 0.0.0.0\n[Main]\n" + access);
      Program.Ended checked =
          Program.run(folder, "copt_cluster", "--config", "cls.ini", "--check-config");
      boolean safe = access.contains("PassWd") && access.contains("[SSL]");
      assertThat(checked.code()).as(checked.all()).isEqualTo(safe ? 0 : 2);
      assertThat(checked.all().contains("needs TLS and a password")).isEqualTo(!safe);
    }

    KeyStore authorities = KeyStore.getInstance("PKCS12");
    authorities.load(null, null);
    authorities.setCertificateEntry(
        "ours",
        CertificateFactory.getInstance("X.509")
            .generateCertificate(
                new ByteArrayInputStream(Files.readAllBytes(folder.resolve("ours.crt")))));
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(authorities);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    try (TestDaemon daemon =
        TestDaemon.start(folder, "NumToken = 0", "PassWd = pencil", tls, WebClient.SECTION)) {
      WebClient web =
          WebClient.of(
              "https://127.0.0.1:" + WebClient.port(daemon),
              HttpClient.newBuilder().sslContext(context));
      String job =
          web.as("ann:pencil")
              .submit("large.lp", "\\ padding\n".repeat(100_000) + WebModels.small());
      assertThat(web.as("ann:pencil").get("jobs/" + job).json().required("user").asText())
          .isEqualTo("ann");
      assertThat(web.rawAnswer("GET /healthz HTTP/1.1\nHost: localhost\n\n"))
          .doesNotContain("HTTP");
    }
  }

  @Test
  void withoutItsSectionNoneOfItIsLoaded() throws Exception {
    ProcessBuilder builder = TestDaemon.configure(folder, "NumToken = 0");
    builder
        .environment()
        .put("COPT_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Xlog:class+load:file=classes.txt");
    try (TestDaemon daemon = TestDaemon.start(folder, builder)) {
      daemon.command("getinfo");
      assertThat(Files.readAllLines(folder.resolve("classes.txt")))
          .anyMatch(line -> line.contains("server.Daemon"))
          .noneMatch(line -> line.matches(".*(server\\.web|prometheus|codec\\.http).*"));
    }
  }
}
