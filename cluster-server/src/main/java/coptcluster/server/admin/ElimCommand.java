package coptcluster.server.admin;

import coptcluster.server.admission.TokenDesk;
import coptcluster.server.command.Commands;
import coptcluster.server.command.Invocation;
import coptcluster.server.command.Reply;
import coptcluster.server.scheduling.NodeStatus;
import coptcluster.server.scheduling.node.Scheduler;
import coptcluster.server.tree.Query;
import coptcluster.server.tree.QueryCodec;
import coptcluster.server.tree.QueryCodec.Nothing;
import coptcluster.server.tree.TreeQueries;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;

/**
 * {@code elim}: the tokens of the whole tree that LSF may count on. Those that its own jobs hold
 * are among them, since it takes their reservations off again.
 */
public final class ElimCommand {
  /**
   * One node's tokens that are free, and those that jobs of LSF hold. The root adds the spare
   * tokens of the whole tree, and takes the reserved ones off.
   */
  record Count(long freeTokens, long lsfTokens) {}

  private static final Query<Nothing, Count> COUNT =
      new Query<>("elim", QueryCodec.NO_QUESTION, QueryCodec.record(Count.class));

  private final TokenDesk desk;
  private final TreeQueries tree;

  public ElimCommand(TokenDesk desk, TreeQueries tree) {
    this.desk = desk;
    this.tree = tree;
  }

  public void register(Commands commands) {
    tree.answer(COUNT, (caller, nothing) -> desk.ask(ElimCommand::here));
    commands.registerQuery("elim", this::everywhere);
  }

  /** Both in one look, so that a token is never counted as free and as held. */
  private static Count here(Scheduler scheduler) {
    NodeStatus node = scheduler.status();
    int free = node.pauses().isEmpty() ? node.freeTokens() : 0;
    return new Count(free + scheduler.spareLessReserved(), scheduler.lsfTokens());
  }

  /** A node that does not answer has none. */
  private Reply everywhere(Invocation invocation) {
    invocation.requireNoArguments();
    List<Count> nodes = tree.askAll(COUNT, invocation.caller(), Nothing.NOTHING);
    return reply(
        Math.max(0, nodes.stream().mapToLong(Count::freeTokens).sum()),
        nodes.stream().mapToLong(Count::lsfTokens).sum());
  }

  /** The one line is for the tool, which puts it into LSF's form. */
  private static Reply reply(long free, long held) {
    return new Reply(new ArrayList<>(), new LinkedHashMap<>())
        .line(Long.toString(free + held))
        .fact("freeTokens", free)
        .fact("lsfTokens", held)
        .fact("reportedTokens", free + held);
  }
}
