package coptcluster.server.tree;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.protobuf.ByteString;
import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.protocol.Protocol;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;

/** The node at the other end of a link, parent or child, as something to ask and to answer. */
final class Neighbour {
  private static final int MAX_ANSWER_BYTES = 8 << 20;
  private static final int MAX_QUERIES_AT_ONCE = 64;

  /** A node that works on a query says so at each beat. */
  private static final long BEAT_MILLIS = 400;

  private static final int MAX_MISSED_BEATS = 5;
  static final String LATE = "it did not answer in time";
  static final String LINK_LOST = "the link to it was lost";
  static final String SILENT = "it does not answer";
  static final String FELL_SILENT = "it has stopped answering";

  /** The failures that are this link's, as opposed to those that the node passes on. */
  static final List<String> NO_ANSWER = List.of(LATE, LINK_LOST, SILENT, FELL_SILENT);

  private record Pending(
      ByteString.Output parts, CompletableFuture<List<TreeWire.NodeAnswer>> answers) {}

  private final Executor nextBeat;
  private final AtomicLong framesHeard = new AtomicLong();
  private volatile long silentAtFrame = -1;
  private volatile boolean gone;
  private volatile String address;
  private final Consumer<TreeWire.NodeFrame> sender;
  private final AtomicLong queryIds = new AtomicLong();
  private final Map<Long, Pending> pending = new ConcurrentHashMap<>();
  private final Semaphore serving = new Semaphore(MAX_QUERIES_AT_ONCE);

  /** The {@code sender} keeps order and never blocks. */
  Neighbour(String address, Consumer<TreeWire.NodeFrame> sender) {
    this(
        address,
        sender,
        CompletableFuture.delayedExecutor(BEAT_MILLIS, MILLISECONDS, Runnable::run));
  }

  /** {@code nextBeat} runs a short task one beat later. */
  Neighbour(String address, Consumer<TreeWire.NodeFrame> sender, Executor nextBeat) {
    this.nextBeat = nextBeat;
    this.address = address;
    this.sender = sender;
  }

  String address() {
    return address;
  }

  /** A node may learn a better address for itself after it has joined. */
  void setAddress(String changed) {
    address = changed;
  }

  void send(TreeWire.NodeFrame frame) {
    sender.accept(frame);
  }

  /** Any frame shows that the node is alive. */
  void heard() {
    framesHeard.incrementAndGet();
  }

  /** Whether it has left a query without a sign of life, and has sent nothing since. */
  boolean isSilent() {
    return silentAtFrame == framesHeard.get();
  }

  /** Completes within the query's time, if need be with the news that no answer came. */
  CompletableFuture<List<TreeWire.NodeAnswer>> ask(TreeWire.TreeQuery query) {
    long id = queryIds.incrementAndGet();
    Pending asked = new Pending(ByteString.newOutput(), new CompletableFuture<>());
    pending.put(id, asked);
    var unused = asked.answers.whenComplete((answers, failure) -> pending.remove(id));
    send(TreeWire.NodeFrame.newBuilder().setQuery(query.toBuilder().setId(id)).build());
    if (gone) {
      lost();
    }
    return query.getPatient()
        ? asked.answers
        : asked.answers.completeOnTimeout(failed(LATE), query.getTimeoutMillis(), MILLISECONDS);
  }

  /** Like {@link #ask}, but it waits only for as long as the node shows signs of life. */
  CompletableFuture<List<TreeWire.NodeAnswer>> askIfAlive(TreeWire.TreeQuery query) {
    if (isSilent()) {
      if (query.getEvenIfSilent()) {
        var unused = ask(query);
      }
      return CompletableFuture.completedFuture(failed(SILENT));
    }
    long frames = framesHeard.get();
    CompletableFuture<List<TreeWire.NodeAnswer>> answers = ask(query);
    if (!query.getPatient()) {
      watch(answers, frames, 0);
    }
    return answers;
  }

  /** Beats are counted, rather than time, so that a pause of this process accuses nobody. */
  private void watch(
      CompletableFuture<List<TreeWire.NodeAnswer>> answers, long frames, int missedBeats) {
    if (missedBeats == MAX_MISSED_BEATS) {
      silentAtFrame = frames;
      answers.complete(failed(FELL_SILENT));
    } else if (!answers.isDone()) {
      nextBeat.execute(
          () -> {
            long now = framesHeard.get();
            watch(answers, now, now == frames ? missedBeats + 1 : 0);
          });
    }
  }

  void receive(TreeWire.AnswerPart part) {
    Pending asked = pending.get(part.getId());
    if (asked == null) {
      return;
    }
    try {
      part.getData().writeTo(asked.parts);
      if (asked.parts.size() > MAX_ANSWER_BYTES) {
        asked.answers.complete(failed("its answer is too large"));
      } else if (part.getLast()) {
        asked.answers.complete(
            TreeWire.NodeAnswers.parseFrom(asked.parts.toByteString()).getAnswersList());
      }
    } catch (IOException e) {
      asked.answers.complete(failed("its answer is malformed"));
    }
  }

  /** Answers a query on a thread that may block. */
  void serve(
      TreeWire.TreeQuery query,
      String ownAddress,
      Executor blocking,
      Function<TreeWire.TreeQuery, List<TreeWire.NodeAnswer>> work) {
    if (!serving.tryAcquire()) {
      reply(
          query,
          List.of(
              failure(
                  ownAddress,
                  new Refusal(
                      ErrorCode.LIMIT_EXCEEDED, "it has too many commands to answer; try again"))),
          ownAddress);
      return;
    }
    AtomicBoolean answered = new AtomicBoolean();
    showLifeUntil(answered, query.getId());
    blocking.execute(
        () -> {
          try {
            reply(query, work.apply(query), ownAddress);
          } finally {
            answered.set(true);
            serving.release();
          }
        });
  }

  private void showLifeUntil(AtomicBoolean answered, long queryId) {
    nextBeat.execute(
        () -> {
          if (!answered.get() && !gone) {
            send(
                TreeWire.NodeFrame.newBuilder()
                    .setAnswerPart(TreeWire.AnswerPart.newBuilder().setId(queryId))
                    .build());
            showLifeUntil(answered, queryId);
          }
        });
  }

  private void reply(
      TreeWire.TreeQuery query, List<TreeWire.NodeAnswer> answers, String ownAddress) {
    ByteString bytes =
        TreeWire.NodeAnswers.newBuilder().addAllAnswers(answers).build().toByteString();
    if (bytes.size() > MAX_ANSWER_BYTES) {
      reply(
          query,
          List.of(
              failure(
                  ownAddress,
                  new Refusal(
                      ErrorCode.LIMIT_EXCEEDED,
                      "the answer is over 8 MB; ask the nodes one by one"))),
          ownAddress);
      return;
    }
    int start = 0;
    do {
      int end = Math.min(bytes.size(), start + Protocol.CHUNK_BYTES);
      send(
          TreeWire.NodeFrame.newBuilder()
              .setAnswerPart(
                  TreeWire.AnswerPart.newBuilder()
                      .setId(query.getId())
                      .setData(bytes.substring(start, end))
                      .setLast(end == bytes.size()))
              .build());
      start = end;
    } while (start < bytes.size());
  }

  /** The link is gone, so no answer will come. */
  void lost() {
    gone = true;
    pending.values().forEach(asked -> asked.answers.complete(failed(LINK_LOST)));
  }

  private List<TreeWire.NodeAnswer> failed(String cause) {
    return List.of(failure(address, new Refusal(ErrorCode.UNREACHABLE, cause)));
  }

  static TreeWire.NodeAnswer failure(String address, Refusal refusal) {
    return TreeWire.NodeAnswer.newBuilder()
        .setAddress(address)
        .setFailure(
            TreeWire.RejectedMessage.newBuilder()
                .setCode(refusal.code().number())
                .setMessage(refusal.getMessage()))
        .build();
  }
}
