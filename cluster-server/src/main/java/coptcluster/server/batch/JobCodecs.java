package coptcluster.server.batch;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.server.command.Reply;
import coptcluster.server.tree.QueryCodec;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** The form in which a protobuf message answers a question between nodes. */
final class JobCodecs {
  private JobCodecs() {}

  static <M extends MessageLite> QueryCodec.Answer<M> answer(Parser<M> parser) {
    return new QueryCodec.Answer<>(
        message ->
            new Reply(List.of(Base64.getEncoder().encodeToString(message.toByteArray())), Map.of()),
        reply -> {
          try {
            return parser.parseFrom(Base64.getDecoder().decode(String.join("", reply.lines())));
          } catch (InvalidProtocolBufferException | IllegalArgumentException e) {
            throw new Refusal(ErrorCode.PROTOCOL, "a node's answer is malformed", e);
          }
        });
  }
}
