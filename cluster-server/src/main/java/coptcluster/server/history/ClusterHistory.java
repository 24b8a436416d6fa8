package coptcluster.server.history;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.server.command.Commands;
import coptcluster.server.command.Invocation;
import coptcluster.server.command.Reply;
import coptcluster.server.network.Caller;
import coptcluster.server.tree.Answers;
import coptcluster.server.tree.MissingNode;
import coptcluster.server.tree.NodeReply;
import coptcluster.server.tree.Query;
import coptcluster.server.tree.QueryCodec;
import coptcluster.server.tree.TreeCommands;
import coptcluster.server.tree.TreeQueries;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The history and usage of this node and of all below it. Each node decides what the caller may see
 * of its part. Calls block.
 */
public final class ClusterHistory {
  /** From each node in each round, so that the answers of fifty nodes fit through one link. */
  private static final int ROWS_AT_ONCE = 150;

  /** Rows, newest first, and the nodes whose rows they lack. */
  public record Found(List<HistoryRow> rows, List<MissingNode> missing) {}

  record RowsWanted(HistoryFilter filter, Place before, int limit) {}

  record DaysWanted(String user, List<Long> boundsMillis, int first) {}

  record Log(@Nullable String text) {}

  record Users(List<Usage> users) {}

  private static final Query<RowsWanted, RowMerge.Part> ROWS =
      new Query<>(
          "historyrows",
          QueryCodec.recordQuestion(RowsWanted.class),
          QueryCodec.record(RowMerge.Part.class));
  private static final Query<DaysWanted, DayMerge.Part> DAYS =
      new Query<>(
          "usagedays",
          QueryCodec.recordQuestion(DaysWanted.class),
          QueryCodec.record(DayMerge.Part.class));
  private static final Query<String, Log> LOG =
      new Query<>("historylog", QueryCodec.NAME, QueryCodec.record(Log.class));

  private static final Query<HistoryFilter, Users> USERS =
      new Query<>(
          "usagesums",
          QueryCodec.recordQuestion(HistoryFilter.class),
          QueryCodec.record(Users.class));

  private final History history;
  private final TreeQueries tree;

  public ClusterHistory(History history, TreeQueries tree) {
    this.history = history;
    this.tree = tree;
    tree.answerAbove(ROWS, this::rowsHere);
    tree.answerAbove(DAYS, this::daysHere);
    tree.answerAbove(USERS, (caller, filter) -> new Users(history.usage(filter, owner(caller))));
    tree.answerAbove(LOG, (caller, job) -> new Log(history.log(job, owner(caller)).orElse(null)));
  }

  /** Whose jobs a caller may see: everybody's, if it is an administrator. */
  private static Optional<Caller> owner(Caller caller) {
    return caller.isAdministrator() ? Optional.empty() : Optional.of(caller);
  }

  private RowMerge.Part rowsHere(Caller caller, RowsWanted wanted) {
    int limit = Math.max(1, Math.min(wanted.limit, ROWS_AT_ONCE));
    List<PlacedRow> found =
        history.find(
            new HistoryTable.Listing(wanted.filter, owner(caller), wanted.before, limit + 1));
    return new RowMerge.Part(found.stream().limit(limit).toList(), found.size() > limit);
  }

  private DayMerge.Part daysHere(Caller caller, DaysWanted wanted) {
    UsageTable.Whose whose = new UsageTable.Whose(wanted.user, owner(caller), "");
    List<Long> bounds = wanted.boundsMillis;
    history.flush();
    return DayMerge.Part.of(
        wanted.first,
        bounds.size() - 1,
        day -> history.usage(whose, bounds.get(day), bounds.get(day + 1)));
  }

  /** The newest rows, up to a limit. */
  public Found find(Caller caller, HistoryFilter filter, int limit) {
    Rounds rounds = new Rounds(caller);
    List<HistoryRow> rows =
        RowMerge.first(limit, before -> rounds.ask(ROWS, new RowsWanted(filter, before, limit)));
    return new Found(rows, rounds.missing());
  }

  /** All nodes are asked, because the log of an elastic node's job is kept by that node's root. */
  public String log(Caller caller, String job) {
    Answers<Log> answers = tree.gather(LOG, caller, job);
    Optional<String> log =
        answers.values().stream().map(Log::text).filter(Objects::nonNull).findFirst();
    if (log.isEmpty() && !answers.missing().isEmpty()) {
      throw new Refusal(
          ErrorCode.UNREACHABLE,
          "no log of job " + job + " was found, but " + answers.missing().get(0).warning());
    }
    return log.orElseThrow(
        () -> new Refusal(ErrorCode.NOT_FOUND, "no log of job " + job + " is kept for you"));
  }

  /** An empty {@code user} takes all that the caller may see. */
  public UsageReport usage(Caller caller, String user, DayRange range) {
    Rounds rounds = new Rounds(caller);
    List<Long> bounds = range.boundsMillis();
    List<List<Usage>> days =
        DayMerge.days(
            bounds.size() - 1, first -> rounds.ask(DAYS, new DaysWanted(user, bounds, first)));
    return UsageReport.of(range, days, rounds.missing());
  }

  /** Call it once the commands have been given {@code --all}. */
  public void register(Commands commands) {
    commands.extend("gethistory", TreeCommands.unlessAll(this::getHistory));
    commands.extend("getusage", TreeCommands.unlessAll(this::getUsage));
  }

  private Reply getHistory(Invocation invocation) {
    HistoryCommands.Asked asked = HistoryCommands.Asked.of(invocation);
    Found found = find(invocation.caller(), asked.filter(), asked.limit() + 1);
    return MissingNode.noteIn(HistoryReplies.history(found.rows, asked.limit()), found.missing);
  }

  private Reply getUsage(Invocation invocation) {
    Answers<Users> answers =
        tree.gather(USERS, invocation.caller(), HistoryCommands.usageFilter(invocation));
    List<Users> parts = new ArrayList<>(answers.values());
    List<MissingNode> missing = new ArrayList<>(answers.missing());
    // A node of release 0.1.0 knows no such query, but it answers the command itself.
    if (missing.stream().anyMatch(node -> node.reason().equals(MissingNode.EARLIER_RELEASE))) {
      for (NodeReply node : tree.askSubtree(invocation)) {
        int index = missing.indexOf(new MissingNode(node.address(), MissingNode.EARLIER_RELEASE));
        if (node.isAnswered() && index >= 0) {
          parts.add(node.facts(Users.class));
          missing.remove(index);
        }
      }
    }
    List<Usage> users = Usage.byUser(parts.stream().flatMap(part -> part.users.stream()));
    return MissingNode.noteIn(HistoryReplies.usage(users), missing);
  }

  /** Several questions for one answer, which lacks a node that missed any of them. */
  private final class Rounds {
    private final Caller caller;
    private final Map<String, MissingNode> missing = new LinkedHashMap<>();

    Rounds(Caller caller) {
      this.caller = caller;
    }

    <Q, A> List<A> ask(Query<Q, A> query, Q question) {
      Answers<A> answers = tree.gather(query, caller, question);
      answers.missing().forEach(node -> missing.putIfAbsent(node.node(), node));
      return answers.values();
    }

    List<MissingNode> missing() {
      return List.copyOf(missing.values());
    }
  }
}
