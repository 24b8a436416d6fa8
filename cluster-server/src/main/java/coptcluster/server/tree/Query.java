package coptcluster.server.tree;

import coptcluster.server.command.Commands;
import coptcluster.server.command.Invocation;
import coptcluster.server.network.Caller;

/**
 * A question of type {@code Q} that one node puts to others, each of which answers with an {@code
 * A}. The name and the two forms are what travels, so they stay as they were released.
 */
public record Query<Q, A>(
    String name, QueryCodec.Question<Q> question, QueryCodec.Answer<A> answer) {
  /** Answers on a thread that may block, or throws a {@link Refusal}. */
  @FunctionalInterface
  public interface Handler<Q, A> {
    A answer(Caller caller, Q question);
  }

  /** Asks whether a node has the thing with some name. */
  public static Query<String, Boolean> whether(String name) {
    return new Query<>(name, QueryCodec.NAME, QueryCodec.YES_OR_NO);
  }

  Invocation toInvocation(Caller caller, Q asked) {
    return new Invocation(caller, name, question.write().apply(asked));
  }

  Commands.Handler toCommand(Handler<Q, A> handler) {
    return asked ->
        answer.write().apply(handler.answer(asked.caller(), question.read().apply(asked)));
  }

  A read(NodeReply node) {
    if (node.failure() != null) {
      throw node.failure();
    }
    return answer.read().apply(node.reply());
  }
}
