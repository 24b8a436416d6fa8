package coptcluster.server.web.api;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.server.command.Commands;
import coptcluster.server.command.Invocation;
import coptcluster.server.command.Json;
import coptcluster.server.console.Console;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The routes of advance reservations. They run the tool's commands, which check and audit a change,
 * and keep other users' names from anyone who is no administrator.
 */
public final class ReservationRoutes {
  private static final int MAX_BODY_BYTES = 1 << 16;
  private static final List<String> FIELDS =
      List.of("name", "tokens", "start", "duration", "users", "group", "repeat", "zone", "lead");

  private final Commands commands;
  private final Console console;

  public ReservationRoutes(Commands commands, Console console) {
    this.commands = commands;
    this.console = console;
  }

  public void register(Router router) {
    router.add("GET", "/api/v1/reservations", this::list);
    router.add("POST", "/api/v1/reservations", this::add);
    router.add("DELETE", "/api/v1/reservations/*", this::delete);
  }

  private void list(ApiRequest request) {
    request.allow();
    request.call().answerJson(200, run(request, "getreservations", List.of()));
  }

  private void add(ApiRequest request) {
    request.allow();
    request.requireAdministrator("only an administrator may add a reservation");
    // In the body, since an address would turn the + of "+30m" and "+01:00" into a blank.
    List<String> words = words(request.call().readText(MAX_BODY_BYTES));
    Map<String, Object> added;
    try {
      added = run(request, "addreservation", words);
    } catch (Refusal refusal) {
      // It does not fit. The usual status would say that the body is too large.
      if (refusal.code() == ErrorCode.LIMIT_EXCEEDED) {
        request.call().setStatusOfRefusal(HttpResponseStatus.UNPROCESSABLE_ENTITY);
      }
      throw refusal;
    }
    console.noteChange();
    request.call().answerJson(201, added);
  }

  private void delete(ApiRequest request) {
    request.allow();
    request.requireAdministrator("only an administrator may delete a reservation");
    Map<String, Object> deleted = run(request, "delreservation", List.of(request.subject()));
    console.noteChange();
    request.call().answerJson(200, deleted);
  }

  private Map<String, Object> run(ApiRequest request, String command, List<String> words) {
    return commands.run(new Invocation(request.caller(), command, words)).facts();
  }

  /** The command's arguments. A field that is null or blank counts as not given. */
  private static List<String> words(String body) {
    Map<String, Object> given = body.isBlank() ? null : Json.readObject(body);
    if (given == null) {
      throw new Refusal(
          ErrorCode.INVALID, "the body must be a JSON object with " + String.join(", ", FIELDS));
    }
    List<String> words = new ArrayList<>();
    given.forEach(
        (field, value) -> {
          if (!FIELDS.contains(field)) {
            throw new Refusal(
                ErrorCode.INVALID,
                "unknown field '" + field + "'; a reservation has " + String.join(", ", FIELDS));
          }
          String text =
              field.equals("users") && value instanceof List<?> users
                  ? users.stream().map(user -> text(field, user)).collect(Collectors.joining(";"))
                  : text(field, value);
          if (!text.isEmpty()) {
            words.add(field + "=" + text);
          }
        });
    return words;
  }

  private static String text(String field, @Nullable Object value) {
    if (value != null && !(value instanceof String) && !(value instanceof Number)) {
      throw new Refusal(
          ErrorCode.INVALID, "'" + field + "' holds something other than a text or a number");
    }
    return value == null ? "" : value.toString().strip();
  }
}
