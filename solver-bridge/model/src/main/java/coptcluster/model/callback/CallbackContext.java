package coptcluster.model.callback;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import java.util.EnumSet;
import java.util.Set;

/** Where in a MIP's search a callback is asked. The bits are COPT's, and also those on the wire. */
public enum CallbackContext {
  /** A node's relaxation is solved. */
  MIPRELAX(1),
  /** A candidate solution is found, and the callback may cut it off. */
  MIPSOL(2),
  /** A node is finished. */
  MIPNODE(4),
  /** A solution has become the best one. */
  INCUMBENT(8);

  private final int bit;

  CallbackContext(int bit) {
    this.bit = bit;
  }

  public int bit() {
    return bit;
  }

  public static int mask(Set<CallbackContext> contexts) {
    return contexts.isEmpty() ? 0 : contexts.stream().mapToInt(CallbackContext::bit).sum();
  }

  /** The contexts whose bits are set. Any other bit is refused. */
  public static Set<CallbackContext> ofMask(int mask) {
    if (mask == 0) {
      return EnumSet.noneOf(CallbackContext.class);
    }
    Set<CallbackContext> contexts = EnumSet.allOf(CallbackContext.class);
    contexts.removeIf(context -> (mask & context.bit) == 0);
    if (mask(contexts) != mask) {
      throw new Refusal(
          ErrorCode.INVALID,
          mask + " is not a sum of the callback contexts MIPRELAX, MIPSOL, MIPNODE and INCUMBENT");
    }
    return contexts;
  }
}
