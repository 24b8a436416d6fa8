package coptcluster.server.tree;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.server.command.Invocation;
import coptcluster.server.command.Json;
import coptcluster.server.command.Reply;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The forms of a {@link Query} on the wire. A link carries commands, so a question travels as a
 * command's arguments and an answer as its reply.
 */
public final class QueryCodec {
  /** How a question is written and read. */
  public record Question<Q>(Function<Q, List<String>> write, Function<Invocation, Q> read) {}

  /** How an answer is written and read. */
  public record Answer<A>(Function<A, Reply> write, Function<Reply, A> read) {}

  /** A question or an answer with no content. */
  public enum Nothing {
    NOTHING
  }

  public static final Question<Nothing> NO_QUESTION =
      new Question<>(unused -> List.of(), unused -> Nothing.NOTHING);

  public static final Question<String> NAME =
      new Question<>(List::of, asked -> asked.argument("a name"));

  public static final Answer<Nothing> NO_ANSWER =
      new Answer<>(unused -> ofLines(List.of()), unused -> Nothing.NOTHING);

  public static final Answer<Boolean> YES_OR_NO =
      new Answer<>(
          yes -> ofLines(yes ? List.of("here") : List.of()), reply -> !reply.lines().isEmpty());

  static final Answer<List<String>> ADDRESSES = new Answer<>(QueryCodec::ofLines, Reply::lines);

  private QueryCodec() {}

  /** A question that is a protobuf message. */
  public static <M extends MessageLite> Question<M> message(Parser<M> parser) {
    return new Question<>(
        QueryCodec::encode,
        asked -> decode(parser, asked.argument("a message"), "the message of " + asked.name()));
  }

  /** An answer that is a protobuf message. */
  public static <M extends MessageLite> Answer<M> messageAnswer(Parser<M> parser) {
    return new Answer<>(
        message -> ofLines(encode(message)),
        reply -> decode(parser, String.join("", reply.lines()), "a node's answer"));
  }

  private static List<String> encode(MessageLite message) {
    return List.of(Base64.getEncoder().encodeToString(message.toByteArray()));
  }

  private static <M extends MessageLite> M decode(Parser<M> parser, String text, String what) {
    try {
      return parser.parseFrom(Base64.getDecoder().decode(text));
    } catch (InvalidProtocolBufferException | IllegalArgumentException e) {
      throw new Refusal(ErrorCode.PROTOCOL, what + " is malformed", e);
    }
  }

  /** A question that is a record of plain data. The names of its components travel too. */
  public static <R extends Record> Question<R> recordQuestion(Class<R> type) {
    return new Question<>(
        question -> List.of(Json.write(question)),
        asked -> Json.fromFacts(Json.readObject(asked.argument("a question")), type));
  }

  /** An answer that is a record of plain data. The names of its components travel too. */
  public static <R extends Record> Answer<R> record(Class<R> type) {
    return new Answer<>(
        answer -> new Reply(List.of(), Json.toFacts(answer)),
        reply -> Json.fromFacts(reply.facts(), type));
  }

  private static Reply ofLines(List<String> lines) {
    return new Reply(lines, Map.of());
  }
}
