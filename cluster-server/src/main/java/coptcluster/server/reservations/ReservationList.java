package coptcluster.server.reservations;

import coptcluster.server.admission.TokenDesk;
import coptcluster.server.command.Reply;
import coptcluster.server.command.Times;
import coptcluster.server.network.Caller;
import coptcluster.server.scheduling.ReservationState;
import coptcluster.server.scheduling.node.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * The reservations as they stand at one time. It travels between nodes.
 *
 * @param zone the root's
 * @param reservations the one that starts first comes first
 */
record ReservationList(String time, String zone, List<ReservationView> reservations) {
  private static final List<String> HEADER =
      List.of(
          "Name",
          "Tokens",
          "State",
          "Start",
          "Duration",
          "Lead",
          "Repeat",
          "Zone",
          "Group",
          "InUse",
          "Lacking",
          "Users");

  /** As this node knows them. */
  static ReservationList of(TokenDesk desk) {
    List<ReservationState> states = desk.ask(Scheduler::reservations);
    Instant now = Instant.now();
    return new ReservationList(
        now.truncatedTo(ChronoUnit.SECONDS).toString(),
        ZoneId.systemDefault().getId(),
        states.stream()
            .sorted(Comparator.comparing((ReservationState state) -> state.occurrence().start()))
            .map(state -> ReservationView.of(state, now))
            .toList());
  }

  Reply replyTo(Caller caller) {
    List<ReservationView> shown = reservations.stream().map(each -> each.shownTo(caller)).toList();
    return addTable(Reply.headed("reservation info"), shown)
        .facts(new ReservationList(time, zone, shown));
  }

  static Reply addTable(Reply reply, List<ReservationView> reservations) {
    List<List<String>> rows = new ArrayList<>(List.of(HEADER));
    reservations.forEach(each -> rows.add(row(each)));
    reply.table(rows);
    for (ReservationView each : reservations) {
      if (each.lackingTokens() > 0) {
        reply.note(
            "reservation %s still lacks %d of its %d tokens, which others hold or no node has; getjobs shows who holds tokens"
                .formatted(each.name(), each.lackingTokens(), each.tokens()));
      }
    }
    return reply;
  }

  private static List<String> row(ReservationView shown) {
    return List.of(
        shown.name(),
        Integer.toString(shown.tokens()),
        shown.state(),
        Instant.parse(shown.next().start())
            .atZone(ZoneId.of(shown.zone()))
            .toOffsetDateTime()
            .toString(),
        Times.format(Duration.ofSeconds(shown.durationSeconds())),
        Times.format(Duration.ofSeconds(shown.leadSeconds())),
        shown.repeat(),
        shown.zone(),
        Reply.word(shown.group()),
        Integer.toString(shown.usedTokens()),
        Integer.toString(shown.lackingTokens()),
        Reply.word(String.join(";", shown.users())));
  }
}
