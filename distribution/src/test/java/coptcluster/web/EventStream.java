package coptcluster.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import coptcluster.kit.Program;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the events about one job, and holds each {@code job} event to its schema. */
final class EventStream implements AutoCloseable {
  record Event(String name, JsonNode data) {}

  private final WebClient web;
  private final Stream<String> body;
  private final Iterator<String> lines;

  EventStream(WebClient web, String job) throws Exception {
    this.web = web;
    body = web.events("?job=" + job);
    lines = body.iterator();
  }

  /** The events up to the first of this name whose data has the text, without those of the node. */
  List<Event> until(String name, String text) throws IOException {
    List<Event> seen = new ArrayList<>();
    long deadline = System.nanoTime() + Program.PATIENCE.toNanos();
    while (true) {
      assertThat(deadline - System.nanoTime())
          .as("no %s with %s in %s", name, text, seen)
          .isPositive();
      String event = lines.next().substring("event: ".length());
      String data = lines.next().substring("data: ".length());
      assertThat(lines.next()).isEmpty();
      if (event.equals("job")) {
        web.assertFits("Job", data);
      }
      if (!event.equals("status")) {
        seen.add(new Event(event, new ObjectMapper().readTree(data)));
      }
      if (event.equals(name) && data.contains(text)) {
        return seen;
      }
    }
  }

  /** The points of all {@code progress} events among these. */
  static List<JsonNode> points(List<Event> events) {
    return events.stream().flatMap(event -> event.data.path("points").valueStream()).toList();
  }

  /** The text of all {@code log} events among these. */
  static String log(List<Event> events) {
    return events.stream()
        .map(event -> event.data.path("text").asText())
        .collect(Collectors.joining());
  }

  @Override
  public void close() {
    body.close();
  }
}
