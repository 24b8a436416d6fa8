package coptcluster.server.history;

import coptcluster.server.tree.MissingNode;
import java.util.List;
import java.util.stream.IntStream;

/** The usage of some days, as JSON shows it. {@code users} has the sums over all of them. */
public record UsageReport(
    String from,
    String to,
    String zone,
    List<Usage> users,
    List<Day> days,
    List<MissingNode> missing) {
  /** One day's sums. */
  public record Day(String day, List<Usage> users) {}

  static UsageReport of(DayRange range, List<List<Usage>> days, List<MissingNode> missing) {
    return new UsageReport(
        range.from().toString(),
        range.to().toString(),
        range.zone().getId(),
        Usage.byUser(days.stream().flatMap(List::stream)),
        IntStream.range(0, days.size())
            .mapToObj(day -> new Day(range.from().plusDays(day).toString(), days.get(day)))
            .toList(),
        missing);
  }
}
