package coptcluster.server.provision.root;

import coptcluster.settings.IniSection;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Reads the administrator's own options for sbatch. Quotes group words, and nothing is expanded.
 */
final class SubmitArguments {
  private static final Pattern QUOTED = Pattern.compile("\"([^\"]*)\"|'([^']*)'");
  private static final Pattern WORD = Pattern.compile("(?:[^\\h\"']++|" + QUOTED + ")++");

  /** An option whose value may be the next word. */
  private static final Pattern BARE_OPTION = Pattern.compile("-[HOQsv]*[A-Za-z]|--[^=]+");

  /** As sbatch does, it takes a short option after flags, and a long one by its beginning. */
  private record Reserved(String letters, String names, String advice) {
    boolean covers(String option) {
      return option.startsWith("--")
          ? Arrays.stream(names.split(" ", -1)).anyMatch(name -> name.startsWith(option))
          : !letters.isEmpty() && option.matches("-[HOQsv]*[" + letters + "].*");
    }
  }

  /** Options that would hide a job from the root, or give it a size that the root does not know. */
  private static final List<Reserved> RESERVED =
      List.of(
          new Reserved("t", "--time --time-min", "set WallTime instead"),
          new Reserved("c", "--cpus-per-task", "set CpusPerNode instead"),
          new Reserved("", "--mem --mem-per-cpu --mem-per-gpu", "set MemPerNodeMB instead"),
          new Reserved(
              "JaNnWM",
              "--job-name --array --nodes --ntasks --wait --clusters --wrap --test-only --requeue --uid",
              "the daemon submits one named job for each node, and follows it; remove that option"));

  private SubmitArguments() {}

  static List<String> read(IniSection keys, String key) {
    String text = keys.text(key, "");
    if (!WORD.matcher(text).replaceAll("").matches("\\h*")) {
      throw keys.invalid(key, "a quote is not closed");
    }
    List<String> words =
        WORD.matcher(text)
            .results()
            .map(word -> QUOTED.matcher(word.group()).replaceAll("$1$2"))
            .toList();
    String previous = "";
    for (String word : words) {
      // At such a word sbatch stops reading options, the daemon's too, and takes it for the script.
      if (word.matches("--?|:")
          || !(word.startsWith("-") || BARE_OPTION.matcher(previous).matches())) {
        throw keys.invalid(
            key,
            "it must be options of sbatch, as in --partition=solve, and '%s' is none; put a value with blanks in quotes"
                .formatted(word));
      }
      String option = word.split("=", 2)[0];
      for (Reserved reserved : RESERVED) {
        if (reserved.covers(option)) {
          throw keys.invalid(key, "it may not hold " + option + ": " + reserved.advice);
        }
      }
      previous = word;
    }
    return words;
  }
}
