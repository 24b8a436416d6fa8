package coptcluster.server.scheduling;

/**
 * Whose turn it is, and whose part of the queue is full. A name alone does not tell people apart,
 * since every machine has a {@code root}. With a personal key it does, and the rest is empty.
 */
public record Person(String user, String machine, String address) {
  public static Person of(Who who) {
    return who.proven()
        ? new Person(who.user(), "", "")
        : new Person(who.user(), who.machine(), who.address());
  }
}
