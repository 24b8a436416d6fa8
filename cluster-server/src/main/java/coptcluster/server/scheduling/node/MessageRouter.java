package coptcluster.server.scheduling.node;

import coptcluster.server.scheduling.BookCopy;
import coptcluster.server.scheduling.Effect;
import coptcluster.server.scheduling.SchedulerSettings;
import coptcluster.server.scheduling.TreeMessage.Down;
import coptcluster.server.scheduling.TreeMessage.ToNode;
import coptcluster.server.scheduling.TreeMessage.ToRoot;
import coptcluster.server.scheduling.TreeMessage.Up;
import coptcluster.server.scheduling.root.Planner;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Carries one node's messages up and down the tree. At a root, the planner is their far end. */
final class MessageRouter {
  private final String id;
  private final LongSupplier clockMillis;
  private final Consumer<Effect> effects;
  private final Consumer<ToNode> receiver;
  private final Queue<Runnable> messagesToSelf = new ArrayDeque<>();
  private @Nullable Planner planner;

  MessageRouter(
      String id, LongSupplier clockMillis, Consumer<Effect> effects, Consumer<ToNode> receiver) {
    this.id = id;
    this.clockMillis = clockMillis;
    this.effects = effects;
    this.receiver = receiver;
  }

  /** Null while this node has a parent. */
  @Nullable Planner planner() {
    return planner;
  }

  void becomeRoot(String term, SchedulerSettings settings, BookCopy book) {
    planner = new Planner(term, settings, book, this::toNode);
  }

  void becomeChild() {
    planner = null;
  }

  boolean isAlone() {
    return planner != null && planner.nodeCount() == 1;
  }

  void fromChild(String child, Up message) {
    List<String> route = Stream.concat(Stream.of(child), message.route().stream()).toList();
    if (route.size() >= SchedulerSettings.MAX_DEPTH || route.contains(id)) {
      return; // Only a cycle, in the moment before its link is refused, leads here.
    } else if (planner == null) {
      effects.accept(new Effect.SendUp(new Up(route, message.body())));
    } else {
      planner.receive(route.get(route.size() - 1), route, message.body(), clockMillis.getAsLong());
    }
  }

  void toRoot(ToRoot message) {
    Planner own = planner;
    if (own == null) {
      effects.accept(new Effect.SendUp(new Up(List.of(), message)));
    } else {
      messagesToSelf.add(() -> own.receive(id, List.of(), message, clockMillis.getAsLong()));
    }
  }

  void toNode(List<String> route, ToNode message) {
    if (route.isEmpty()) {
      messagesToSelf.add(() -> receiver.accept(message));
    } else {
      effects.accept(
          new Effect.SendDown(
              route.get(0), new Down(List.copyOf(route.subList(1, route.size())), message)));
    }
  }

  /** Delivers this node's messages to itself, and lets its planner act, until none is left. */
  void settle(Runnable onInventoriesChanged, Runnable publishBook) {
    do {
      do {
        while (!messagesToSelf.isEmpty()) {
          messagesToSelf.remove().run();
        }
        publishBook.run();
      } while (!messagesToSelf.isEmpty());
      if (planner != null && planner.pollInventoriesChanged()) {
        onInventoriesChanged.run();
      }
      if (planner != null) {
        planner.plan(clockMillis.getAsLong());
      }
    } while (!messagesToSelf.isEmpty());
  }
}
