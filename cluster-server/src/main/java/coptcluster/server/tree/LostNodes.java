package coptcluster.server.tree;

import static java.util.Objects.requireNonNull;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.server.command.Commands;
import coptcluster.server.command.Invocation;
import coptcluster.server.command.Reply;
import coptcluster.server.tree.QueryCodec.Nothing;
import java.util.List;

/** The lost nodes in {@code getnodes}, and {@code dismissnode}. */
final class LostNodes {
  /** The nodes between this one and the lost one miss it too. */
  private static final Query<String, Nothing> FORGET =
      new Query<>("forgetnode", QueryCodec.NAME, QueryCodec.NO_ANSWER);

  record Lost(String node, String name, String since, String reason) {}

  private final Roster roster;
  private final TreeQueries queries;

  LostNodes(Roster roster, TreeQueries queries) {
    this.roster = roster;
    this.queries = queries;
  }

  void register(Commands commands) {
    queries.answerAbove(FORGET, (caller, name) -> forget(name));
    commands.register("dismissnode", this::dismiss);
    commands.extend(TreeSurvey.COMMAND, nodes -> invocation -> addTo(nodes.run(invocation)));
  }

  private Reply addTo(Reply reply) {
    List<Lost> lost = roster.lost().stream().map(LostNodes::describe).toList();
    lost.forEach(
        node -> reply.line("  [Lost] " + node.node + " since " + node.since + ": " + node.reason));
    return reply.fact("lost", lost);
  }

  private static Lost describe(Member member) {
    Member.Loss loss = requireNonNull(member.loss());
    return new Lost(member.address(), member.name(), loss.since(), loss.reason());
  }

  private Reply dismiss(Invocation invocation) {
    String typed = invocation.argument("the address of a lost node, from getnodes");
    Member lost =
        queries
            .below(typed)
            .filter(member -> member.loss() != null)
            .orElseThrow(
                () ->
                    new Refusal(
                        ErrorCode.INVALID,
                        "node "
                            + typed
                            + " is not lost; stop it first, or give it another parent"));
    var unused = queries.gather(FORGET, invocation.caller(), lost.name());
    return Reply.headed("server dismissed node " + lost.address() + " (succeeded)")
        .note("it can join again at any time")
        .fact("dismissed", lost.address())
        .fact("survivesRestart", true);
  }

  private Nothing forget(String name) {
    roster.named(name).filter(member -> member.loss() != null).ifPresent(roster::dismiss);
    return Nothing.NOTHING;
  }
}
