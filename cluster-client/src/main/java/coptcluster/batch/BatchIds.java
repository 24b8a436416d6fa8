package coptcluster.batch;

import coptcluster.model.ErrorCode;
import coptcluster.model.Refusal;
import coptcluster.settings.Text;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * A batch job's id: its home's lasting name, the number of that node's start, and random digits.
 */
public final class BatchIds {
  public static final int MAX_PER_REQUEST = 10_000;

  private static final Pattern FORM = Pattern.compile("[a-z0-9]{8}-\\d{1,18}-b\\d{1,18}");

  private BatchIds() {}

  public static String of(String nodeId, long number) {
    return nodeId + "-b" + number;
  }

  public static boolean matches(String text) {
    return FORM.matcher(text).matches();
  }

  /** An id as someone typed or pasted it, in its exact form. */
  public static String clean(String typed) {
    return typed.strip().toLowerCase(Locale.ROOT);
  }

  public static void require(String text) {
    if (!matches(text)) {
      throw new Refusal(
          ErrorCode.NOT_FOUND,
          "'"
              + Text.printable(text.substring(0, Math.min(text.length(), 64)))
              + "' is not a batch job's id; 'copt_cmd status' lists yours");
    }
  }

  /** The lasting name of the job's home. */
  public static String home(String jobId) {
    return jobId.substring(0, jobId.indexOf('-'));
  }
}
