package coptcluster.server.console;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.server.command.Commands;
import coptcluster.server.command.Invocation;
import coptcluster.server.command.Reply;
import coptcluster.server.logging.Audit;
import coptcluster.server.network.Caller;
import coptcluster.server.tree.Member;
import coptcluster.server.tree.Query;
import coptcluster.server.tree.QueryCodec;
import coptcluster.server.tree.TreeQueries;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * {@code onnode NODE COMMAND...}, which is how {@code --node} travels. It is a command of its own,
 * so that a server which does not know it refuses it rather than act on itself.
 */
public final class NodeCommand {
  public static final String NAME = "onnode";

  /** Who may enter a node, and where it hangs, is decided at that node alone. */
  private static final Set<String> FROM_ABOVE =
      Set.of(
          "getinfo",
          "getjobs",
          "getqueue",
          "getnodes",
          "getresources",
          "getreservations",
          "addreservation",
          "delreservation",
          "getbatch",
          "gethistory",
          "getusage",
          "settoken",
          "drain",
          "resume",
          "interrupt",
          "endsession",
          "canceljob",
          "deletejob",
          "dismissnode",
          "reclaim",
          "reload",
          "setmemguard",
          "setmemlimitauto",
          "setmemevictpolicy");

  private static final Query<List<String>, Reply> RUN =
      new Query<>(
          NAME,
          new QueryCodec.Question<>(words -> words, Invocation::arguments),
          new QueryCodec.Answer<>(reply -> reply, reply -> reply));

  private final TreeQueries tree;
  private final Commands commands;

  NodeCommand(TreeQueries tree, Commands commands) {
    this.tree = tree;
    this.commands = commands;
  }

  void register() {
    tree.answerAbove(RUN, this::runHere);
    commands.registerQuery(NAME, this::send);
  }

  private Reply send(Invocation invocation) {
    List<String> arguments = invocation.arguments();
    if (arguments.size() < 2) {
      throw new Refusal(ErrorCode.INVALID, "--node takes a node, and then a command");
    }
    List<String> words = arguments.subList(1, arguments.size());
    Invocation inner = invocation(invocation.caller(), words);
    Member node = tree.below(arguments.get(0)).orElse(null);
    if (node == null) {
      return commands.run(inner);
    }
    requireAllowed(inner);
    boolean changes = commands.audit(inner, " on " + Audit.quoted(node.address()));
    try {
      Reply reply = tree.askNode(node.name(), RUN, inner.caller(), words, words.contains("--wait"));
      return reply
          .note("this is the answer of node " + node.address())
          .fact("node", node.address());
    } catch (Refusal refusal) {
      throw changes && TreeQueries.mayHaveArrived(refusal)
          ? new Refusal(
              refusal.code(),
              refusal.getMessage() + "\nthe command was sent, and may still take effect there",
              refusal)
          : refusal;
    }
  }

  private Reply runHere(Caller caller, List<String> words) {
    Invocation invocation = invocation(caller, words);
    requireAllowed(invocation);
    return commands.run(invocation);
  }

  private static Invocation invocation(Caller caller, List<String> words) {
    return new Invocation(
        caller, words.get(0).toLowerCase(Locale.ROOT), words.subList(1, words.size()));
  }

  private static void requireAllowed(Invocation invocation) {
    if (!invocation.caller().isAdministrator()) {
      throw new Refusal(ErrorCode.FORBIDDEN, "commands are for administrators");
    } else if (!FROM_ABOVE.contains(invocation.name())) {
      throw new Refusal(
          ErrorCode.INVALID,
          invocation.name()
              + " cannot be sent to another node: passwords, keys, filters and the parent are managed at each node itself"
              + "\nrun it there, or reach that node with -s and -p");
    }
  }
}
