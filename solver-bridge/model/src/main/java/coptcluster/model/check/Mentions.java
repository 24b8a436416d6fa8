package coptcluster.model.check;

import static java.util.Objects.requireNonNull;

import coptcluster.model.Names;
import coptcluster.model.Refusal;
import coptcluster.model.Summary;
import coptcluster.model.format.text.TextSource;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Rewords each {@link Element#mention} in an engine's messages. Give it only those, and before any
 * name is in them, so that it never meets a user's own text.
 */
public final class Mentions {
  /** Leaves the names to whoever gets the messages next. */
  public static final Mentions KEPT = new Mentions(Element::mention);

  /** For a caller who gave arrays, and knows their entries by index. */
  public static final Mentions BY_INDEX =
      new Mentions((element, index) -> element.words + " " + index);

  private static final String MARK = "[#";
  private static final Map<String, Element> ELEMENTS =
      Arrays.stream(Element.values())
          .collect(Collectors.toMap(element -> element.words, element -> element));
  private static final Pattern MENTION =
      Pattern.compile("(" + String.join("|", ELEMENTS.keySet()) + ") \\[#(\\d{1,9})]");

  /** What to say in place of a mention. */
  @FunctionalInterface
  public interface Wording {
    String of(Element element, int index);
  }

  private final Wording wording;

  public Mentions(Wording wording) {
    this.wording = wording;
  }

  /** It asks for the names only when a message needs them, which is seldom. */
  public static Mentions byName(Supplier<Names> names) {
    return new Mentions(
        (element, index) ->
            element.words + " " + TextSource.quote(element.name(names.get(), index)));
  }

  public String reword(String text) {
    return text.contains(MARK) ? MENTION.matcher(text).replaceAll(this::replacement) : text;
  }

  private String replacement(MatchResult mention) {
    Element element = requireNonNull(ELEMENTS.get(mention.group(1)));
    return Matcher.quoteReplacement(wording.of(element, Integer.parseInt(mention.group(2))));
  }

  public List<String> reword(List<String> lines) {
    for (String line : lines) {
      if (line.contains(MARK)) {
        return lines.stream().map(this::reword).toList();
      }
    }
    return lines;
  }

  public Summary reword(Summary summary) {
    return new Summary(
        summary.status(),
        summary.figures(),
        summary.attributes(),
        summary.tuned(),
        reword(summary.warnings()),
        summary.checked(),
        summary.engine());
  }

  public Refusal reword(Refusal refusal) {
    String message = reword(refusal.getMessage());
    return message.equals(refusal.getMessage())
        ? refusal
        : new Refusal(refusal.code(), message, refusal);
  }
}
