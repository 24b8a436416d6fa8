package coptcluster.server.session;

import com.google.protobuf.ByteString;
import coptcluster.protocol.Protocol;
import coptcluster.protocol.Wire;
import coptcluster.server.network.Caller;
import coptcluster.server.routine.Routine;
import coptcluster.server.tree.Query;
import coptcluster.server.tree.QueryCodec;
import coptcluster.server.tree.TreeQueries;
import java.net.InetAddress;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Ends the sessions that clients have left behind, on this node or on any other of the tree. */
final class AbandonedSessions implements AutoCloseable {
  private static final Duration LOOK_PAUSE = Duration.ofMillis(200);
  private static final Pattern SESSION_ID = Pattern.compile("[a-z0-9-]{1,64}");
  private static final Pattern WORD = Pattern.compile("(" + SESSION_ID + "):([0-9a-f]{64})");

  /** It asks for many clients at once, each of which has given its own proof. */
  private static final Caller SELF =
      new Caller(Wire.Role.ROLE_NODE, InetAddress.getLoopbackAddress(), "", "");

  /** A node's answer, which says that it has dealt with the sessions that bear its name. */
  record Receipt(String nodeName) {}

  /** It goes to all nodes, since a session's node has another id once it has restarted. */
  private static final Query<List<Abandonment>, Receipt> END =
      new Query<>(
          "endabandoned",
          new QueryCodec.Question<>(AbandonedSessions::write, asked -> read(asked.arguments())),
          QueryCodec.record(Receipt.class));

  private final TreeQueries tree;
  private final String nodeName;
  private final Consumer<Abandonment> endHere;
  private final AbandonmentOutbox outbox;
  private final Routine sender;

  /** {@code endHere} checks the proof, and must not block. */
  AbandonedSessions(SessionContext context, Consumer<Abandonment> endHere) {
    this.tree = context.tree();
    this.nodeName = context.desk().nodeName();
    this.endHere = endHere;
    outbox = new AbandonmentOutbox(context.settings().orphanLimit());
    tree.answer(
        END,
        (caller, all) -> {
          all.forEach(endHere);
          return new Receipt(nodeName);
        });
    sender = Routine.start("abandoned", LOOK_PAUSE, LOOK_PAUSE, this::send);
  }

  /** Takes what a client has named in {@code Drop.abandoned}. It never blocks. */
  void add(List<Wire.ResumeSession> named, Caller client) {
    for (Wire.ResumeSession proof :
        named.subList(0, Math.min(named.size(), Protocol.MAX_ABANDONED))) {
      Abandonment left = Abandonment.of(proof);
      if (left.isOfNode(nodeName)) {
        endHere.accept(left);
      } else if (SESSION_ID.matcher(left.sessionId()).matches()) {
        outbox.add(left, client.address(), Session.now());
      }
    }
  }

  private void send() {
    List<Abandonment> due = outbox.takeDue(Session.now());
    if (!due.isEmpty()) {
      Set<Abandonment> sent = Set.copyOf(due);
      for (Receipt receipt : tree.askAll(END, SELF, due)) {
        outbox.settle(left -> left.isOfNode(receipt.nodeName()) && sent.contains(left));
      }
    }
  }

  private static List<String> write(List<Abandonment> all) {
    return all.stream()
        .map(
            left ->
                left.sessionId()
                    + ":"
                    + HexFormat.of().formatHex(left.secretDigest().toByteArray()))
        .toList();
  }

  private static List<Abandonment> read(List<String> words) {
    return words.stream()
        .map(WORD::matcher)
        .filter(Matcher::matches)
        .map(word -> new Abandonment(word.group(1), ByteString.fromHex(word.group(2))))
        .toList();
  }

  @Override
  public void close() {
    sender.close();
  }
}
