package coptcluster.server.scheduling;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/** So many nodes of one kind are not in the tree, but would come if requests waited for them. */
public record ExpectedNodes(Inventory inventory, int nodes) {
  public static final ExpectedNodes NONE =
      new ExpectedNodes(new Inventory(0, 0, 0, List.of(), "", Set.of()), 0);

  /** A node that is being filled, in thought. One that is still to come has no address. */
  private static final class Bin {
    final Inventory inventory;
    final String address;
    final TimeLeft timeLeft;
    Amounts used;

    Bin(Inventory inventory, String address, TimeLeft timeLeft, Amounts used) {
      this.inventory = inventory;
      this.address = address;
      this.timeLeft = timeLeft;
      this.used = used;
    }

    /** Takes as many of a request's tokens as fit, and returns the rest. */
    int take(Request request, int tokens) {
      Requirements requirements = request.requirements();
      boolean usable = !request.avoid().contains(address) && timeLeft.isEnoughFor(request);
      int taken = usable ? Math.min(tokens, inventory.room(requirements, used)) : 0;
      if (taken > 0) {
        used = used.plus(inventory.cost(requirements.part(taken), null));
      }
      return tokens - taken;
    }
  }

  /**
   * How many of them the requests would fill, each taking the first room that it fits.
   *
   * @param waiting only those that such a node could serve
   * @param present nodes of this kind that have come, whose free room is used first
   */
  public int nodesFor(List<Request> waiting, List<NodeStatus> present) {
    List<Bin> open = new ArrayList<>();
    present.stream()
        .filter(node -> node.pauses().isEmpty())
        .forEach(
            node ->
                open.add(new Bin(node.inventory(), node.address(), node.timeLeft(), node.used())));
    int added = 0;
    for (Request request : waiting) {
      int tokens = request.requirements().tokens();
      for (Iterator<Bin> bins = open.iterator(); bins.hasNext() && tokens > 0; ) {
        Bin bin = bins.next();
        tokens = bin.take(request, tokens);
        if (bin.used.tokens() >= bin.inventory.tokens()) {
          bins.remove();
        }
      }
      for (; tokens > 0 && added < nodes; added++) {
        Bin bin = new Bin(inventory, "", TimeLeft.ENDLESS, Amounts.NONE);
        tokens = bin.take(request, tokens);
        open.add(bin);
      }
      if (added == nodes) {
        break;
      }
    }
    return added;
  }
}
