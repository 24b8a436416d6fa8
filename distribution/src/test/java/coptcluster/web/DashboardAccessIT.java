package coptcluster.web;

import static org.assertj.core.api.Assertions.assertThat;

import coptcluster.access.TestAuthority;
import coptcluster.kit.Program;
import coptcluster.kit.TestDaemon;
import coptcluster.testing.Prerequisites;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** The ways into the dashboard, and out of it. */
class DashboardAccessIT {
  @TempDir Path folder;

  @Test
  void behindAStockProxyWithTlsEventsFlowAndChangesAreMade() throws Exception {
    Path nginx = Prerequisites.program("nginx");
    String tls =
        String.join("\n", new TestAuthority(folder, "ours").issue("server", TestAuthority.valid()));
    try (Browser browser = new Browser(folder);
        TestDaemon daemon =
            TestDaemon.start(
                folder.resolve("node"), "AdminPassWd = pencil", "[SSL]", tls, WebClient.SECTION)) {
      int port = TestDaemon.closedPort();
      try (Program proxy = proxy(nginx, port, WebClient.port(daemon))) {
        Program.eventually("the proxy", () -> folder.resolve("nginx.pid").toFile().exists());
        browser.logIn("https://127.0.0.1:" + port, "ops", "pencil");
        browser.awaitText(".tiles", "ended since the start");

        // Events that a proxy holds back look like a dead link, and the page connects again.
        int before = points(browser);
        Program.eventually("events", () -> points(browser) > before + 2);
        assertThat(browser.requests()).filteredOn(each -> each.endsWith("/events")).hasSize(1);

        browser.visit("Nodes");
        browser.press("Drain");
        browser.press("Drain the node");
        browser.awaitText(".tree", "Draining");
        assertThat(browser.console()).as(proxy.output()).isEmpty();

        daemon.program().kill();
        browser.awaitText("No connection to the server");
        browser.press("Resume");
        browser.press("Resume the node");
        browser.awaitText("dialog .notice.bad", "The server did not answer");
      }
    }
  }

  private static int points(Browser browser) {
    return Integer.parseInt(browser.find(".chart").getDomAttribute("data-points"));
  }

  /** Apart from where its files lie, it is set up as the manual says. */
  private Program proxy(Path nginx, int port, int webPort) {
    String settings =
        """
        daemon off;
        master_process off;
        pid nginx.pid;
        events {}
        http {
          access_log off;
          client_body_temp_path temp;
          proxy_temp_path temp;
          fastcgi_temp_path temp;
          uwsgi_temp_path temp;
          scgi_temp_path temp;
          server {
            listen 127.0.0.1:%d ssl;
            ssl_certificate server.crt;
            ssl_certificate_key server.key;
            location / {
              proxy_pass https://127.0.0.1:%d;
              proxy_set_header Host $http_host;
              proxy_ssl_protocols TLSv1.2 TLSv1.3;
            }
          }
        }
        """
            .formatted(port, webPort);
    Path file = TestDaemon.write(folder.resolve("nginx.conf"), settings);
    return new Program(
        new ProcessBuilder(
            nginx.toString(), "-e", "stderr", "-p", folder.toString(), "-c", file.toString()));
  }

  @Test
  void anExpiredLoginLeadsToTheLoginPageAndThenBack() throws Exception {
    try (Browser browser = new Browser(folder);
        TestDaemon daemon =
            TestDaemon.start(folder, "PassWd = pencil", WebClient.SECTION, "LoginHours = 0.0003")) {
      String page = WebClient.of(daemon).base() + "/#/nodes?search=highs";
      browser.open(page);
      browser.awaitText("h1", "Log in");
      // A login lasts a second here, so the page is watched from within.
      browser
          .driver()
          .executeScript(
              """
              window.shown = [];
              addEventListener('login', () => shown.push(
                  document.querySelector('h1').textContent + ' ' + document.querySelector('input').value));
              """);

      browser.find("[name=user]").sendKeys("ann", Keys.TAB, "pencil", Keys.ENTER);
      browser.awaitText(".notice.bad", "Your login has expired.");
      browser.find("[name=secret]").sendKeys("pencil", Keys.ENTER);

      List<String> twice = List.of("Nodes highs", "Log in ann", "Nodes highs", "Log in ann");
      Program.eventually(
          twice.toString(), () -> twice.equals(browser.driver().executeScript("return shown")));
      assertThat(browser.address()).isEqualTo(page);
    }
  }

  @Test
  void loggingOutEndsTheTokenAndDoesNotWaitForAServerThatHangs() throws Exception {
    try (Browser browser = new Browser(folder);
        TestDaemon daemon = TestDaemon.start(folder, "PassWd = pencil", WebClient.SECTION)) {
      WebClient web = WebClient.of(daemon);
      browser.logIn(web.base(), "ann", "pencil");
      Object token =
          browser.driver().executeScript("return JSON.parse(sessionStorage.account).token");
      WebClient withToken = new WebClient(web.base(), web.http(), web.api(), "Bearer " + token, "");
      assertThat(withToken.get("status").status()).isEqualTo(200);

      daemon.program().signal("STOP");
      browser.press("Log out");
      browser.awaitText("h1", "Log in");
      assertThat(browser.text("main")).doesNotContain("Your login has");

      daemon.program().signal("CONT");
      Program.eventually("the token's end", () -> withToken.get("status").status() == 401);
    }
  }
}
