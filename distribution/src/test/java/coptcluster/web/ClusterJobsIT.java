package coptcluster.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import coptcluster.batch.BatchFixtures;
import coptcluster.kit.Program;
import coptcluster.kit.TestCluster;
import coptcluster.kit.TestDaemon;
import coptcluster.model.ErrorCode;
import coptcluster.model.format.ModelFiles;
import coptcluster.testing.SampleProblems;
import java.io.IOException;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The routes of batch jobs at a root, for jobs whose home is its child. */
@Timeout(300)
class ClusterJobsIT {
  private static final List<String> READS =
      List.of("", "/log", "/solution", "/model", "/values", "/explanation");
  private static final List<String> DERIVATIONS = List.of("/copy", "/iis", "/relax");

  private static final AtomicInteger USERS = new AtomicInteger();

  @TempDir static Path folder;
  private static TestCluster cluster;
  private static WebClient root;
  private static WebClient administrator;

  /** Each test is another user, with these two ways in. */
  private WebClient atRoot;

  private WebClient atChild;
  private String user;

  @BeforeAll
  static void start() throws Exception {
    cluster = new TestCluster(folder);
    root =
        WebClient.of(
            cluster.add("root", null, "NumToken = 2", "AdminPassWd = chalk", WebClient.SECTION));
    cluster.add("child", "root", "NumToken = 0", "AdminPassWd = quill", WebClient.SECTION);
    administrator = root.as("boss:chalk");
    awaitChild();
  }

  private static void awaitChild() {
    Program.eventually(
        "the child",
        () -> {
          JsonNode nodes = administrator.get("cluster").json().required("nodes");
          return nodes.size() == 2
              && administrator.get("jobs").json().required("missing").isEmpty();
        });
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @BeforeEach
  void logIn() throws Exception {
    user = "user" + USERS.incrementAndGet();
    String secret = UUID.randomUUID().toString();
    atRoot = root.as(user + ":").withSecret(secret);
    atChild = WebClient.of(child()).as(user + ":").withSecret(secret);
  }

  private static TestDaemon child() {
    return cluster.node("child");
  }

  private static String made(WebClient.WebAnswer answer) throws IOException {
    return answer.json().required("job").asText();
  }

  private JsonNode ended(String job) throws Exception {
    return atRoot.get("jobs/" + job + "?wait=60").json();
  }

  private static long storedFiles() throws IOException {
    try (Stream<Path> files = Files.list(child().folder().resolve("data/store/files"))) {
      return files.count();
    }
  }

  @Test
  void aChildsJobIsReadAndCopiedAtTheRoot() throws Exception {
    // Several chunks long, and so kept in a file.
    String model = "\\ padding\n".repeat(40_000) + WebModels.small();
    String job =
        made(
            atChild.post(
                "jobs?set=TimeLimit=50&name=" + URLEncoder.encode("runs/Übersicht \"1\".lp", UTF_8),
                model));
    JsonNode result = ended(job);
    assertThat(result.required("home").asText()).isEqualTo(child().address());
    assertThat(result.required("objective").asDouble()).isCloseTo(1460, within(1e-6));
    for (String part : List.of("", "/log", "/solution", "/model", "/values")) {
      assertThat(atRoot.get("jobs/" + job + part)).isEqualTo(atChild.get("jobs/" + job + part));
    }
    assertThat(atRoot.get("jobs/" + job + "/model").text()).isEqualTo(model);
    assertThat(disposition(job))
        .isEqualTo(
            "attachment; filename=\"_bersicht__1_.lp\"; filename*=UTF-8''%C3%9Cbersicht%20%221%22.lp");
    assertThat(atRoot.get("jobs?search=%C3%BCbersicht").json().findValuesAsText("job"))
        .containsExactly(job);

    long files = storedFiles();
    String again = "jobs/" + job + "/copy?set=RelGap=0.5&engine=scip&sweep=second&key=once";
    String copy = made(atRoot.post(again, ""));
    assertThat(atRoot.post(again, ""))
        .isEqualTo(new WebClient.WebAnswer(200, "{\"job\":\"" + copy + "\"}\n"));
    JsonNode copied = ended(copy);
    assertThat(copied.required("parameters").toString()).isEqualTo("{\"RelGap\":0.5}");
    assertThat(
            Stream.of("engine", "sweep", "origin", "status")
                .map(field -> copied.required(field).asText()))
        .containsExactly("scip", "second", job, "OPTIMAL");
    assertThat(storedFiles()).isEqualTo(files);
    atRoot.post("jobs/" + job + "/copy?set=TimeLimt=1", "").assertRefused(400, ErrorCode.INVALID);
    atRoot
        .post("jobs/" + job + "/copy?engine=none", "")
        .assertRefused(422, ErrorCode.ENGINE_UNAVAILABLE);

    atRoot.send(atRoot.request("jobs/" + job).DELETE()).json();
    atRoot.get("jobs/" + job + "/model").assertRefused(404, ErrorCode.NOT_FOUND);
    assertThat(atRoot.get("jobs/" + copy + "/model").text()).isEqualTo(model);
  }

  private String disposition(String job) throws Exception {
    return atRoot
        .http()
        .send(
            atRoot.request("jobs/" + job + "/model").build(),
            HttpResponse.BodyHandlers.discarding())
        .headers()
        .firstValue("Content-Disposition")
        .orElseThrow();
  }

  @Test
  void arraysComeAsMpsAndTheirValuesInPages() throws Exception {
    String job =
        BatchFixtures.submit(
            BatchFixtures.client(child()), BatchFixtures.job(SampleProblems.wideLp(20_000)));
    ended(job);

    Path file =
        Files.writeString(
            folder.resolve("written.mps"), atRoot.get("jobs/" + job + "/model").text());
    assertThat(ModelFiles.read(file).problem().columns().count()).isEqualTo(20_000);
    assertThat(disposition(job)).isEqualTo("attachment; filename=\"model.mps\"");
    assertThat(atRoot.get("jobs/" + job + "/solution").text()).contains("C0019999");
    assertThat(atRoot.get("jobs/" + job + "/values?search=c001999&offset=7&limit=2").text().strip())
        .isEqualTo(
            "{\"total\":10,\"more\":true,\"values\":[{\"name\":\"C0019997\",\"value\":1.0},{\"name\":\"C0019998\",\"value\":1.0}]}");
    Program.eventually("the end of the downloads", () -> child().spoolFiles().isEmpty());
  }

  @Test
  void figuresKeepAllTheirDigits() throws Exception {
    String job =
        atChild.submit("a.lp", "Maximize\n x - Öl\nSubject To\n x <= 123456789012.75\nEnd\n");

    assertThat(ended(job).required("objective").asDouble()).isEqualTo(123456789012.75);
    String values = "jobs/" + job + "/values?";
    assertThat(atRoot.get(values + "nonzero=true").json().findValues("value"))
        .extracting(JsonNode::asDouble)
        .containsExactly(123456789012.75);
    assertThat(atRoot.get(values + "search=%C3%B6L").json().findValuesAsText("name"))
        .containsExactly("Öl");
    atRoot.get(values + "nonzero=yes").assertRefused(400, ErrorCode.INVALID);
  }

  @Test
  void anInfeasibleJobExplainsItself() throws Exception {
    String job =
        made(
            atChild.post(
                "jobs?name=short.lp&set=TimeLimit=50&set=RelGap=0.5",
                BatchFixtures.SHORT_OF_THREE));
    atRoot.get("jobs/" + job + "/explanation").assertRefused(404, ErrorCode.NOT_FOUND);
    String iis = made(atRoot.post("jobs/" + job + "/iis", ""));
    String relax = made(atRoot.post("jobs/" + job + "/relax", ""));
    assertThat(made(atChild.post("jobs/" + job + "/iis", ""))).isEqualTo(iis);
    assertThat(Stream.of("iisJob", "relaxJob").map(ended(job)::required).map(JsonNode::asText))
        .containsExactly(iis, relax);

    assertThat(ended(iis).required("parameters").toString()).isEqualTo("{\"TimeLimit\":50.0}");
    assertThat(atRoot.get("jobs/" + iis + "/explanation?search=F_%C3%9C").json())
        .isEqualTo(
            new ObjectMapper()
                .readTree(
                    """
            {"total": 1, "more": false, "action": "iis", "outcome": "found", "minimal": true, "amount": null,
             "items": [{"kind": "row", "name": "Bedarf_ü", "side": "lower", "lower": 20.0, "upper": null, "change": null}]}
            """));
    assertThat(
            atRoot
                .get("jobs/" + iis + "/explanation?offset=1&limit=1")
                .json()
                .findValuesAsText("name"))
        .containsExactly("x");

    assertThat(ended(relax).required("status").asText()).isEqualTo("INFEASIBLE");
    assertThat(atRoot.get("jobs/" + relax + "/explanation").json().required("amount").asDouble())
        .isCloseTo(3, within(1e-6));
    atRoot.get("jobs/" + relax + "/solution").assertRefused(404, ErrorCode.NOT_FOUND);
    atRoot.get("jobs/" + relax + "/values").assertRefused(404, ErrorCode.NOT_FOUND);
    JsonNode history = atChild.get("history").json();
    assertThat(history.findValuesAsText("status"))
        .containsExactly("INFEASIBLE", "INFEASIBLE", "INFEASIBLE");
    assertThat(history.findValues("objective")).allMatch(JsonNode::isNull);
    assertThat(ended(made(atRoot.post("jobs/" + relax + "/copy", ""))).required("action").asText())
        .isEqualTo("solve");

    String uploaded = made(atRoot.post("jobs?name=fine.lp&action=iis", WebModels.small()));
    assertThat(ended(uploaded).required("status").asText()).isEqualTo("FEASIBLE");
    atRoot
        .post("jobs?name=fine.lp&action=guess", WebModels.small())
        .assertRefused(400, ErrorCode.INVALID);
  }

  @Test
  void anIdLetsOthersReadAndCopyButShowsThemNoFurtherId() throws Exception {
    String first = atChild.submit("short.lp", BatchFixtures.SHORT_OF_THREE);
    String shared = made(atRoot.post("jobs/" + first + "/copy", ""));
    String iis = made(atRoot.post("jobs/" + shared + "/iis", ""));
    String relax = made(atRoot.post("jobs/" + shared + "/relax", ""));
    ended(shared);

    WebClient namesake = atRoot.withSecret("2".repeat(64));
    for (WebClient other : List.of(namesake, atRoot.withSecret(""), holderOfKey("eve"))) {
      assertThat(other.get("jobs").json().required("jobs")).isEmpty();
      assertThat(other.get("jobs?user=" + user + "&after=" + shared).json().required("jobs"))
          .isEmpty();
      assertThat(other.get("jobs/" + shared).text())
          .contains(shared)
          .doesNotContain(first, iis, relax);
      try (EventStream events = new EventStream(other, shared)) {
        assertThat(events.until("job", shared).toString()).doesNotContain(first, iis, relax);
      }
      other.post("jobs/" + shared + "/cancel", "").assertRefused(403, ErrorCode.FORBIDDEN);
      other.post("jobs/" + shared + "/rerun", "").assertRefused(403, ErrorCode.FORBIDDEN);
      other.send(other.request("jobs/" + shared).DELETE()).assertRefused(403, ErrorCode.FORBIDDEN);
      for (String derivation : DERIVATIONS) {
        assertThat(other.post("jobs/" + shared + derivation, "").status())
            .as("a new job")
            .isEqualTo(201);
      }
    }
    assertThat(namesake.get("jobs").json().findValuesAsText("origin"))
        .containsExactly(shared, shared, shared);
    assertThat(atRoot.get("jobs").json().findValuesAsText("job"))
        .containsExactly(relax, iis, shared, first);
    assertThat(atRoot.get("jobs/" + shared).json().required("iisJob").asText()).isEqualTo(iis);
  }

  private static WebClient holderOfKey(String name) throws Exception {
    return root.as(administrator.command("adduser", name).required("key").asText());
  }

  @Test
  void aJobOfAPersonalKeyIsClosedToAllButItsHolder() throws Exception {
    WebClient ann = holderOfKey("ann");
    WebClient annAtChild =
        new WebClient(atChild.base(), ann.http(), ann.api(), ann.authorization(), "");
    WebClient childsAdministrator = atChild.as("boss:quill");
    // A login that comes too early would count as a failed one.
    Program.eventually(
        "the inherited key",
        () -> childsAdministrator.command("getusers").toString().contains("\"ann\""));
    String solve = annAtChild.submit("secret.lp", WebModels.small());
    String iis = made(ann.post("jobs/" + solve + "/iis", ""));
    for (String job : List.of(solve, iis)) {
      assertThat(ann.get("jobs/" + job + "?wait=60").json().required("user").asText())
          .isEqualTo("ann");
    }

    for (WebClient other : List.of(root, atRoot, holderOfKey("bob"))) {
      assertThat(other.get("jobs?search=secret").json().required("jobs")).isEmpty();
      for (String job : List.of(solve, iis)) {
        other.get("jobs?after=" + job).assertRefused(404, ErrorCode.NOT_FOUND);
        other.get("events?job=" + job).assertRefused(404, ErrorCode.NOT_FOUND);
        for (String part : READS) {
          assertThat(other.get("jobs/" + job + part).text()).contains("has no batch job");
        }
        for (String change : List.of("/copy", "/iis", "/relax", "/cancel", "/rerun")) {
          other.post("jobs/" + job + change, "").assertRefused(404, ErrorCode.NOT_FOUND);
        }
        other.send(other.request("jobs/" + job).DELETE()).assertRefused(404, ErrorCode.NOT_FOUND);
      }
    }
    assertThat(administrator.get("jobs/" + solve + "/model").text()).isEqualTo(WebModels.small());
    assertThat(administrator.get("jobs?user=ann").json().findValuesAsText("job"))
        .containsExactly(iis, solve);
  }

  @Test
  void pagesRunOverBothHomesAndTheToolReachesBoth() throws Exception {
    List<String> jobs = new ArrayList<>();
    for (WebClient home : List.of(atChild, atRoot, atRoot, atChild, atChild, atRoot, atChild)) {
      jobs.add(0, home.submit("endless.mps", WebModels.endless()));
    }
    List<String> whole = atRoot.get("jobs").json().findValuesAsText("job");
    assertThat(whole).containsExactlyInAnyOrderElementsOf(jobs);
    assertThat(
            atRoot.get("jobs").json().findValuesAsText("submitted").stream()
                .map(Instant::parse)
                .toList())
        .isSortedAccordingTo(Comparator.reverseOrder());
    for (int start = 1; start <= whole.size(); start++) {
      JsonNode page = atRoot.get("jobs?limit=2&after=" + whole.get(start - 1)).json();
      assertThat(page.findValuesAsText("job"))
          .isEqualTo(whole.subList(start, Math.min(start + 2, whole.size())));
      assertThat(page.required("more").asBoolean()).isEqualTo(start + 2 < whole.size());
    }
    assertThat(atChild.get("jobs").json().required("jobs")).hasSize(4);
    atChild.get("jobs/" + jobs.get(1)).assertRefused(404, ErrorCode.NOT_FOUND);

    assertThat(administrator.command("getbatch", "user=" + user).findValuesAsText("job"))
        .isEqualTo(whole);
    assertThat(administrator.command("getbatch", "--all", "user=" + user).findValues("jobs"))
        .extracting(JsonNode::size)
        .containsExactly(3, 4);
    String latest = jobs.get(0);
    assertThat(
            atChild
                .as("boss:quill")
                .post("commands/canceljob", "{\"arguments\":[\"" + jobs.get(1) + "\"]}")
                .text())
        .contains("FORBIDDEN", "cancel it there");
    assertThat(administrator.command("canceljob", latest).required("cancelled").asBoolean())
        .isTrue();
    assertThat(ended(latest).required("stoppedBy").asText()).contains("administrator");
    administrator.command("deletejob", latest);
    atChild.get("jobs/" + latest).assertRefused(404, ErrorCode.NOT_FOUND);
    assertThat(administrator.command("canceljob", "user=" + user).required("cancelledJobs").asInt())
        .isEqualTo(6);
    assertThat(child().folder().resolve("logs/audit.log")).content().contains("delete", latest);
  }

  @Test
  void eventsFollowARerunAndEndWithTheJob() throws Exception {
    String job = atChild.submit("endless.mps", WebModels.endless());
    String path = "jobs/" + job;
    try (EventStream events = new EventStream(atRoot, job)) {
      List<EventStream.Event> first = new ArrayList<>(events.until("job", "\"hasSolution\":true"));
      atRoot.post(path + "/cancel", "").json();
      first.addAll(events.until("job", "INTERRUPTED"));
      assertThat(EventStream.log(first)).isEqualTo(atRoot.get(path + "/log").text());

      atRoot.post(path + "/rerun", "").json();
      events.until("restart", "");
      List<EventStream.Event> second = new ArrayList<>(events.until("progress", ""));
      atRoot.post(path + "/cancel", "").json();
      second.addAll(events.until("job", "INTERRUPTED"));
      assertThat(EventStream.log(second)).isEqualTo(atRoot.get(path + "/log").text());
      assertThat(EventStream.points(first))
          .isNotEmpty()
          .doesNotContainAnyElementsOf(EventStream.points(second));
      try (EventStream reloaded = new EventStream(atRoot, job)) {
        assertThat(EventStream.points(reloaded.until("job", "")))
            .isEqualTo(EventStream.points(second));
      }

      atRoot.send(atRoot.request(path).DELETE()).json();
      assertThat(events.until("gone", "")).hasSize(1);
    }
  }

  @Test
  void aLostHomeIsNamedAndAStreamOutlastsIt() throws Exception {
    String job = atChild.submit("far.lp", WebModels.small());
    String near = atRoot.submit("near.lp", WebModels.small());
    ended(job);
    try (EventStream events = new EventStream(atRoot, job)) {
      events.until("job", "OPTIMAL");
      try {
        child().close();
        assertThat(events.until("unreachable", "")).hasSize(1);
        for (String part : READS) {
          atRoot.get("jobs/" + job + part).assertRefused(503, ErrorCode.UNREACHABLE);
        }
        JsonNode page = atRoot.get("jobs").json();
        assertThat(page.findValuesAsText("job")).containsExactly(near);
        assertThat(page.required("missing").findValuesAsText("node"))
            .containsExactly(child().address());
        assertThat(administrator.command("canceljob", "user=nobody").required("warnings"))
            .hasSize(1);
      } finally {
        cluster.restart("child");
        awaitChild();
      }
      assertThat(events.until("job", "OPTIMAL")).as("no log again, and not gone").hasSize(1);
    }
  }
}
