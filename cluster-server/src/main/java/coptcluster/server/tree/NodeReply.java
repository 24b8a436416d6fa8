package coptcluster.server.tree;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.server.command.Json;
import coptcluster.server.command.Reply;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import org.jspecify.annotations.Nullable;

/** One node's part of the answer to a command for several. With a failure, the reply is empty. */
public record NodeReply(String address, Reply reply, @Nullable Refusal failure) {
  static NodeReply of(TreeWire.NodeAnswer answer) {
    Reply reply = new Reply(new ArrayList<>(), new LinkedHashMap<>());
    if (answer.hasFailure()) {
      return new NodeReply(
          answer.getAddress(),
          reply,
          new Refusal(
              ErrorCode.of(answer.getFailure().getCode()), answer.getFailure().getMessage()));
    }
    answer.getLinesList().forEach(reply::line);
    reply.facts().putAll(Json.readObject(answer.getJson()));
    return new NodeReply(answer.getAddress(), reply, null);
  }

  public boolean isAnswered() {
    return failure == null;
  }

  /** The reply's facts as the record that they were written from. */
  public <R extends Record> R facts(Class<R> type) {
    return Json.fromFacts(reply.facts(), type);
  }
}
