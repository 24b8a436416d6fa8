package coptcluster.server.history;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/** The first and the last lines of a log. It copies no text until someone asks for it. */
final class LogExcerpt {
  static final int HEAD_CHARS = 32_000;
  static final int TAIL_CHARS = 96_000;

  @GuardedBy("this")
  private final List<String> head = new ArrayList<>();

  @GuardedBy("this")
  private final Queue<String> tail = new ArrayDeque<>();

  @GuardedBy("this")
  private long allChars;

  @GuardedBy("this")
  private int tailChars;

  @GuardedBy("this")
  private long leftOut;

  synchronized void add(String line) {
    allChars += line.length() + 1;
    if (allChars <= HEAD_CHARS) {
      head.add(line);
      return;
    }
    tail.add(line);
    tailChars += line.length() + 1;
    while (tailChars > TAIL_CHARS) {
      tailChars -= tail.remove().length() + 1;
      leftOut++;
    }
  }

  synchronized String text() {
    StringBuilder text = new StringBuilder();
    head.forEach(line -> text.append(line).append('\n'));
    if (leftOut > 0) {
      text.append("[... ").append(leftOut).append(leftOut == 1 ? " line" : " lines");
      text.append(" left out ...]\n");
    }
    tail.forEach(line -> text.append(line).append('\n'));
    return text.toString();
  }
}
