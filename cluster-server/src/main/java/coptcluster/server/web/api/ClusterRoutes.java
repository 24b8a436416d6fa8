package coptcluster.server.web.api;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.command.Commands;
import coptcluster.server.command.Invocation;
import coptcluster.server.command.Json;
import coptcluster.server.command.Reply;
import coptcluster.server.console.ClusterQueue;
import coptcluster.server.console.Console;
import coptcluster.server.console.NodeCommand;
import coptcluster.server.scheduling.Pause;
import coptcluster.server.scheduling.node.Scheduler;
import coptcluster.server.tree.NodeSummary;
import coptcluster.server.tree.TreeSurvey;
import coptcluster.server.web.http.WebCall;
import coptcluster.server.web.watch.NodeMetrics;
import coptcluster.server.web.watch.NodeWatch;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The routes about the cluster as a whole: its state, queue and commands. */
public final class ClusterRoutes {
  private static final int MAX_COMMAND_BYTES = 1 << 14;

  private final NodeWatch watch;
  private final NodeMetrics metrics;
  private final TokenDesk desk;
  private final Console console;
  private final Commands commands;

  public ClusterRoutes(
      NodeWatch watch, NodeMetrics metrics, TokenDesk desk, Console console, Commands commands) {
    this.console = console;
    this.watch = watch;
    this.metrics = metrics;
    this.desk = desk;
    this.commands = commands;
  }

  public void register(Router router) {
    router.addOpen(
        "/healthz", call -> call.answerJson(200, Map.of("status", desk.ask(scheduler -> "alive"))));
    router.addOpen("/readyz", this::ready);
    router.add(
        "GET",
        "/metrics",
        request ->
            request.call().answer(200, NodeMetrics.CONTENT_TYPE, metrics.scrape(watch.now())));
    router.add("GET", "/api/v1/cluster", this::cluster);
    router.add("GET", "/api/v1/status", this::status);
    router.add("GET", "/api/v1/status/samples", this::samples);
    router.add("GET", "/api/v1/nodes", this::nodes);
    router.add("GET", "/api/v1/queue", this::queue);
    router.add("POST", "/api/v1/commands/*", this::command);
  }

  private void ready(WebCall call) {
    if (desk.ask(Scheduler::status).pauses().contains(Pause.DRAINING)) {
      throw new Refusal(ErrorCode.SHUTTING_DOWN, "the node is draining");
    }
    call.answerJson(200, Map.of("status", "ready"));
  }

  private void cluster(ApiRequest request) {
    request.allow();
    request.call().answerJson(200, console.view(request.caller()));
  }

  private void status(ApiRequest request) {
    request.allow();
    request.call().answerJson(200, watch.now());
  }

  private void samples(ApiRequest request) {
    request.allow();
    request.call().answerJson(200, Map.of("samples", watch.samples()));
  }

  private void nodes(ApiRequest request) {
    request.allow();
    request
        .call()
        .answerJson(
            200, Map.of("nodes", watch.nodes().stream().map(ClusterRoutes::nodeFacts).toList()));
  }

  private static Object nodeFacts(TreeSurvey.Node node) {
    Map<String, @Nullable Object> facts = new LinkedHashMap<>();
    facts.put("node", node.address());
    NodeSummary summary = node.summary();
    if (summary == null) {
      facts.put("error", node.error());
    } else {
      facts.put("availableTokens", summary.availableTokens());
      facts.put("totalTokens", summary.totalTokens());
      facts.put("engines", summary.engines());
      facts.put("groups", summary.groups());
      facts.put("paused", summary.paused());
      facts.put("load", summary.load());
    }
    if (node.provision() != null) {
      facts.put("provision", node.provision());
    }
    facts.put("parent", node.parent());
    return facts;
  }

  private void queue(ApiRequest request) {
    request.allow("offset", "limit");
    int offset = request.number("offset", 0, 0, Integer.MAX_VALUE);
    ClusterQueue.Page page =
        console
            .queue()
            .first(
                request.caller(), (int) Math.min(Integer.MAX_VALUE, offset + 1L + request.limit()));
    request.answerPage("queue", page.waiters().stream().skip(offset).toList(), page.missing());
  }

  private void command(ApiRequest request) {
    request.allow("node");
    request.requireAdministrator("commands are for administrators");
    // In the body, since one may be a password, and proxies log addresses.
    String body = request.call().readText(MAX_COMMAND_BYTES);
    Map<String, Object> given = body.isBlank() ? Map.of() : Json.readObject(body);
    if (given == null
        || !Set.of("arguments").containsAll(given.keySet())
        || !(given.getOrDefault("arguments", List.of()) instanceof List<?> arguments)
        || !arguments.stream().allMatch(String.class::isInstance)) {
      throw new Refusal(
          ErrorCode.INVALID,
          "the body must be empty, or hold strings as in {\"arguments\": [\"4\"]}");
    }
    String name = request.subject().toLowerCase(Locale.ROOT);
    List<String> words = new ArrayList<>(arguments.stream().map(String.class::cast).toList());
    // An empty node= is refused there, so that a command never lands on this node by mistake.
    if (!request.all("node").isEmpty()) {
      words.addAll(0, List.of(request.text("node"), name));
      name = NodeCommand.NAME;
    }
    Reply reply = commands.run(new Invocation(request.caller(), name, words));
    console.noteChange();
    request
        .call()
        .answerJson(200, new TreeMap<>(Map.of("result", reply.facts(), "lines", reply.lines())));
  }
}
