package coptcluster.server.resources;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.command.Commands;
import coptcluster.server.command.Invocation;
import coptcluster.server.command.Reply;
import coptcluster.server.scheduling.NodeStatus;
import coptcluster.server.scheduling.node.Scheduler;
import coptcluster.server.tree.TreeQueries;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * {@code getresources}: what this node declares, or at a root what all do, and who has it. And
 * {@code reclaim}, which takes back what a dead node had.
 */
public final class ResourceCommands {
  private static final List<String> HEADER =
      List.of("Resource", "Scope", "Owner", "Count", "InUse", "LentTo");

  private ResourceCommands() {}

  public static void register(Commands commands, TokenDesk desk, TreeQueries tree) {
    commands.register("reclaim", invocation -> reclaim(invocation, desk, tree));
    commands.register(
        "getresources",
        invocation -> {
          invocation.requireNoArguments();
          return list(desk.ask(Scheduler::knownNodes));
        });
  }

  private static Reply reclaim(Invocation invocation, TokenDesk desk, TreeQueries tree) {
    String borrower =
        invocation.argument("a node's id from the LentTo of getresources").toLowerCase(Locale.ROOT);
    Optional<String> address = tree.locate(borrower, invocation.caller());
    if (address.isPresent()) {
      throw new Refusal(
          ErrorCode.INVALID,
          "node "
              + borrower
              + " is in the cluster, at "
              + address.get()
              + "; it gives back what it has as its sessions end");
    }
    Map<String, Integer> reclaimed = new TreeMap<>();
    desk.ask(scheduler -> scheduler.reclaimLoans(borrower))
        .forEach(loan -> reclaimed.merge(loan.resource(), loan.count(), Integer::sum));
    if (reclaimed.isEmpty()) {
      throw new Refusal(
          ErrorCode.NOT_FOUND,
          "this server has lent nothing to "
              + borrower
              + "; getresources shows the Owner to ask, and the id under LentTo");
    }
    return Reply.headed("server reclaimed " + listed(reclaimed) + " (succeeded)")
        .fact("reclaimed", reclaimed)
        .fact("survivesRestart", true);
  }

  private static String listed(Map<String, Integer> counts) {
    return counts.entrySet().stream().map(Object::toString).collect(Collectors.joining(","));
  }

  private static Reply list(List<NodeStatus> nodes) {
    List<List<String>> rows = new ArrayList<>(List.of(HEADER));
    List<Map<String, Object>> facts = new ArrayList<>();
    for (NodeStatus node : nodes) {
      new TreeMap<>(node.inventory().resources())
          .forEach(
              (name, stock) -> {
                Map<String, Integer> borrowers = new TreeMap<>();
                node.holdings().loans().stream()
                    .filter(loan -> loan.resource().equals(name))
                    .forEach(loan -> borrowers.merge(loan.borrower(), loan.count(), Integer::sum));
                int used =
                    stock.shared()
                        ? borrowers.values().stream().mapToInt(Integer::intValue).sum()
                        : node.used().of(name);
                String scope = stock.shared() ? "cluster" : "node";
                rows.add(
                    List.of(
                        name,
                        scope,
                        node.address(),
                        Integer.toString(stock.count()),
                        Integer.toString(used),
                        borrowers.isEmpty() ? "-" : listed(borrowers)));
                Map<String, Object> fact = new LinkedHashMap<>();
                fact.put("name", name);
                fact.put("scope", scope);
                fact.put("owner", node.address());
                fact.put("count", stock.count());
                fact.put("inUse", used);
                fact.put("lentTo", borrowers);
                facts.add(fact);
              });
    }
    return Reply.headed("resource info").table(rows).fact("resources", facts);
  }
}
