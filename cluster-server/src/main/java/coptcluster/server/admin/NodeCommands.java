package coptcluster.server.admin;

import coptcluster.protocol.Protocol;
import coptcluster.server.admission.TokenDesk;
import coptcluster.server.command.Commands;
import coptcluster.server.command.Invocation;
import coptcluster.server.command.Reply;
import coptcluster.server.config.MainSettings;
import coptcluster.server.scheduling.NodeStatus;
import coptcluster.server.scheduling.Pause;
import java.util.List;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@code getinfo} and {@code settoken}. */
public final class NodeCommands {
  private static final Logger LOG = LoggerFactory.getLogger(NodeCommands.class);

  private final TokenDesk desk;
  private final List<Consumer<Reply>> infoSections;

  /** Each of {@code infoSections} adds its lines and facts to {@code getinfo}, in this order. */
  public NodeCommands(TokenDesk desk, List<Consumer<Reply>> infoSections) {
    this.desk = desk;
    this.infoSections = List.copyOf(infoSections);
  }

  public void register(Commands commands) {
    commands.register("getinfo", this::info);
    commands.register("settoken", this::setTokens);
  }

  private record Counts(NodeStatus status, int clients, int waiting) {}

  private Reply info(Invocation invocation) {
    invocation.requireNoArguments();
    Counts counts =
        desk.ask(
            scheduler ->
                new Counts(scheduler.status(), scheduler.leaseCount(), scheduler.waitingCount()));
    int total = counts.status.inventory().tokens();
    int available = counts.status.freeTokens();
    Reply reply =
        Reply.headed("general info")
            .line(
                "  # of available tokens is "
                    + available
                    + " / "
                    + total
                    + ", queue size is "
                    + counts.waiting)
            .line("  # of active clients is " + counts.clients)
            .fact("node", desk.address())
            .fact("version", Protocol.productVersion())
            .fact("availableTokens", available)
            .fact("totalTokens", total)
            .fact("queueSize", counts.waiting)
            .fact("activeClients", counts.clients);
    infoSections.forEach(section -> section.accept(reply));
    List<String> pauses = counts.status.pauses().stream().sorted().map(Pause::description).toList();
    pauses.forEach(pause -> reply.line("  No new session is admitted: the node is " + pause));
    return reply.fact("paused", pauses);
  }

  private Reply setTokens(Invocation invocation) {
    int tokens = invocation.number("the number of tokens", 0, MainSettings.MAX_TOKENS);
    Counts before =
        desk.ask(
            scheduler -> {
              Counts counts =
                  new Counts(scheduler.status(), scheduler.leaseCount(), scheduler.waitingCount());
              scheduler.changeInventory(inventory -> inventory.withTokens(tokens));
              return counts;
            });
    int previous = before.status.inventory().tokens();
    LOG.info("{} set the tokens from {} to {}", invocation.caller(), previous, tokens);
    Reply reply = Reply.headed("total token was " + previous + " and now set to " + tokens);
    if (before.clients > tokens) {
      reply.note(
          before.clients == 1
              ? "1 session keeps its token until it closes"
              : before.clients + " sessions keep their tokens until they close");
    }
    return reply
        .note("this lasts until the server restarts; to keep it, set [Main] NumToken in cls.ini")
        .fact("previousTokens", previous)
        .fact("totalTokens", tokens)
        .fact("survivesRestart", false);
  }
}
