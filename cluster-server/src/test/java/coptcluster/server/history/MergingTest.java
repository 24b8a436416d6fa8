package coptcluster.server.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MergingTest {
  private static PlacedRow row(int node, long ended, long number) {
    String job = node + "-" + number;
    return new PlacedRow(
        new Place(ended, number),
        new HistoryRow(
            job, "", "", "", "", null, null, "", 0, 0, null, "", null, 1, null, null, "", null,
            null, false, null, 1, 0));
  }

  private static RowMerge.Part threeBefore(List<PlacedRow> all, Place before) {
    List<PlacedRow> left =
        all.stream()
            .filter(row -> row.place().compareTo(before) < 0)
            .sorted(PlacedRow.NEWEST_FIRST)
            .toList();
    return new RowMerge.Part(left.stream().limit(3).toList(), left.size() > 3);
  }

  /** With few distinct times, so that rows tie within a node and between nodes. */
  @Test
  void roundsGiveTheOrderThatOneSortWould() {
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      List<List<PlacedRow>> nodes = new ArrayList<>();
      for (int each = 0; each < 4; each++) {
        int node = each;
        nodes.add(
            IntStream.range(0, random.nextInt(20))
                .mapToObj(number -> row(node, random.nextInt(6), number))
                .toList());
      }
      int wanted = 1 + random.nextInt(60);

      assertThat(
              RowMerge.first(
                  wanted, before -> nodes.stream().map(all -> threeBefore(all, before)).toList()))
          .as("seed %d", seed)
          .isEqualTo(
              nodes.stream()
                  .flatMap(List::stream)
                  .sorted(PlacedRow.NEWEST_FIRST)
                  .limit(wanted)
                  .map(PlacedRow::row)
                  .toList());
    }
  }

  private static List<Usage> users(int count, int jobs) {
    return IntStream.range(0, count)
        .mapToObj(user -> new Usage("u" + user, jobs, 0, 0, 0, user == 0 ? 1.0 * count : null, 1))
        .toList();
  }

  @Test
  void daysAddUpOnceThoughOneNodeNeedsMoreRoundsThanAnother() {
    int many = DayMerge.SUMS_AT_ONCE / 2;
    List<Integer> rounds = new ArrayList<>();

    List<List<Usage>> days =
        DayMerge.days(
            5,
            first -> {
              rounds.add(first);
              return List.of(
                  DayMerge.Part.of(first, 5, day -> users(1, day)),
                  DayMerge.Part.of(first, 5, day -> users(many, 10 * day)));
            });

    assertThat(rounds).containsExactly(0, 2, 4);
    assertThat(days).hasSize(5);
    for (int day = 0; day < 5; day++) {
      assertThat(days.get(day))
          .hasSize(many)
          .contains(new Usage("u0", 11L * day, 0, 0, 0, 1.0 * many, 2));
    }
  }

  @Test
  void daysBeginWhereTheirZoneSays() {
    DayRange range = DayRange.parse("2026-03-29", "", "Europe/Berlin", at("2026-03-29T22:30:00Z"));

    assertThat(range.boundsMillis().stream().map(Instant::ofEpochMilli))
        .containsExactly(
            at("2026-03-28T23:00:00Z"), at("2026-03-29T22:00:00Z"), at("2026-03-30T22:00:00Z"));
  }

  private static Instant at(String text) {
    return Instant.parse(text);
  }

  @Test
  void aRangeThatMakesNoSenseIsRefused() {
    Instant now = at("2026-03-29T12:00:00Z");

    assertThatThrownBy(() -> DayRange.parse("2026-04-01", "", "", now))
        .hasMessageContaining("after");
    assertThatThrownBy(() -> DayRange.parse("2020-01-01", "", "", now)).hasMessageContaining("731");
    assertThatThrownBy(() -> DayRange.parse("", "2026-02-30", "", now))
        .hasMessageContaining("date");
    assertThatThrownBy(() -> DayRange.parse("", "", "Mars", now)).hasMessageContaining("time zone");
  }

  @Test
  void noNameBecomesAFormula() {
    DayRange day = DayRange.parse("2026-03-29", "2026-03-29", "", Instant.EPOCH);
    Usage usage = new Usage("=1+1;@x,y", 2, 1, 0.5, 12345678.9, null, 3);

    assertThat(UsageCsv.write(UsageReport.of(day, List.of(List.of(usage)), List.of())).lines())
        .containsExactly(
            "day,zone,user,jobs,failed,waitSeconds,seconds,tokenSeconds,peakMegabytes",
            "2026-03-29,UTC,\"'=1+1;'@x,y\",2,1,0.500,12345678.900,3.000,");
  }
}
