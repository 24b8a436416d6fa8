package coptcluster.server.reservations;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.server.config.AtomicFiles;
import coptcluster.server.scheduling.Reservation;
import coptcluster.server.scheduling.ReservationBook;
import coptcluster.settings.Failures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;

/**
 * This node's copy of the book, on disk. The records here are the format, so they stay as released.
 */
final class ReservationFile {
  private static final int FORMAT = 1;

  private record Content(int format, List<Entry> reservations, List<Deletion> deletions) {}

  private record Deletion(long id, long mattersUntilMillis) {}

  private record Entry(
      long id,
      long madeMillis,
      String name,
      int tokens,
      String start,
      String duration,
      List<String> users,
      List<String> keyedUsers,
      String group,
      String repeat,
      String zone,
      String lead) {
    static Entry of(ReservationBook.Entry entry) {
      Reservation booked = entry.reservation();
      return new Entry(
          entry.id(),
          entry.madeMillis(),
          booked.name(),
          booked.tokens(),
          booked.start().toString(),
          booked.duration().toString(),
          List.copyOf(booked.users()),
          List.copyOf(booked.keyedUsers()),
          booked.group(),
          booked.repeat().name(),
          booked.zone().getId(),
          booked.lead().toString());
    }

    ReservationBook.Entry read() {
      return new ReservationBook.Entry(
          id,
          madeMillis,
          new Reservation(
              name,
              tokens,
              Instant.parse(start),
              Duration.parse(duration),
              Set.copyOf(users),
              Set.copyOf(keyedUsers),
              group,
              Reservation.Repeat.valueOf(repeat),
              ZoneId.of(zone),
              Duration.parse(lead)));
    }
  }

  private final Path path;

  ReservationFile(Path dataFolder) {
    path = dataFolder.resolve("reservations.json");
  }

  /** Only a missing file is an empty book. One that cannot be read is refused. */
  ReservationBook read() {
    if (Files.notExists(path)) {
      return ReservationBook.EMPTY;
    }
    try {
      JsonMapper mapper = strictMapper();
      JsonNode tree = mapper.readTree(Files.readAllBytes(path));
      int format = tree.path("format").asInt();
      if (format > FORMAT) {
        throw new Refusal(
            ErrorCode.CONFIGURATION,
            path + " is in the format of a later release; upgrade this server");
      } else if (format != FORMAT) {
        throw damaged(new IOException("it names no format"));
      }
      return book(mapper.treeToValue(tree, Content.class));
    } catch (JacksonException e) {
      throw damaged(e);
    } catch (IOException e) {
      throw new Refusal(ErrorCode.STORAGE, "cannot read " + path + ": " + Failures.describe(e), e);
    }
  }

  private ReservationBook book(Content content) {
    try {
      return new ReservationBook(
          content.reservations.stream().map(Entry::read).toList(),
          content.deletions.stream()
              .map(each -> new ReservationBook.Deletion(each.id, each.mattersUntilMillis))
              .toList());
    } catch (Refusal | DateTimeException | IllegalArgumentException e) {
      throw damaged(e);
    }
  }

  private Refusal damaged(Exception cause) {
    return new Refusal(
        ErrorCode.STORAGE,
        path
            + " is damaged; restore it, or delete it: the other nodes of the cluster, if there are any, have copies of its reservations",
        cause);
  }

  void write(ReservationBook book) throws IOException {
    Content content =
        new Content(
            FORMAT,
            book.entries().stream().map(Entry::of).toList(),
            book.deletions().stream()
                .map(each -> new Deletion(each.id(), each.mattersUntilMillis()))
                .toList());
    AtomicFiles.replace(
        path, strictMapper().writerWithDefaultPrettyPrinter().writeValueAsBytes(content));
  }

  private static JsonMapper strictMapper() {
    return JsonMapper.builder()
        .enable(
            DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES,
            DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES,
            DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
        .defaultSetterInfo(JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
        .build();
  }

  @Override
  public String toString() {
    return path.toString();
  }
}
