package coptcluster.tool.cmd;

import coptcluster.batch.BatchAction;
import coptcluster.batch.BatchReport;
import coptcluster.model.explanation.Conclusion;
import coptcluster.model.explanation.Culprit;
import coptcluster.protocol.Wire;
import coptcluster.tool.terminal.ResultPrinter;
import java.util.List;
import java.util.stream.Stream;

/** Puts an explanation of infeasibility into lines. */
final class ExplanationText {
  private static final int DIGITS = 12;

  private ExplanationText() {}

  /** For a job's one line, which has no room for the items. */
  static String brief(Wire.BatchJob job) {
    return "Action: "
        + BatchReport.action(job).label()
        + BatchReport.conclusion(job).map(came -> "  Outcome: " + came.kind().label()).orElse("");
  }

  static List<String> lines(Wire.BatchJob job, List<Culprit> culprits) {
    return Stream.concat(
            Stream.of(heading(job)), culprits.stream().map(culprit -> "  " + line(culprit)))
        .toList();
  }

  private static String heading(Wire.BatchJob job) {
    Conclusion conclusion = BatchReport.requireConclusion(job);
    boolean relaxes = BatchReport.action(job) == BatchAction.RELAX;
    return switch (conclusion.kind()) {
      case FEASIBLE -> "The model is feasible, so there is nothing to explain";
      case IMPOSSIBLE -> "No change of bounds makes the model feasible";
      case UNKNOWN ->
          "No "
              + (relaxes ? "relaxation" : "conflict")
              + " was found; the search ended "
              + BatchReport.status(job);
      case FOUND -> relaxes ? relaxationHeading(conclusion) : conflictHeading(conclusion);
    };
  }

  private static String relaxationHeading(Conclusion conclusion) {
    return "These changes, "
        + number(conclusion.amount())
        + " in all, "
        + (conclusion.minimal()
            ? "are the least that make the model feasible:"
            : "make the model feasible, and smaller ones may too:");
  }

  private static String conflictHeading(Conclusion conclusion) {
    if (conclusion.size() == 0) {
      return "The conflict lies in parts of the model that the engine cannot name";
    }
    return "These cannot all hold"
        + (conclusion.minimal() ? ":" : ", and some may not be needed for that:");
  }

  private static String line(Culprit culprit) {
    String condition =
        switch (culprit.side()) {
          case NONE -> "";
          case LOWER -> " >= " + number(culprit.lower());
          case UPPER -> " <= " + number(culprit.upper());
          case BOTH ->
              culprit.lower() == culprit.upper()
                  ? " = " + number(culprit.lower())
                  : " >= " + number(culprit.lower()) + " and <= " + number(culprit.upper());
        };
    String line = culprit.kind().label() + " " + culprit.name() + condition;
    if (Double.isNaN(culprit.change())) {
      return line;
    }
    double side = culprit.side() == Culprit.Side.LOWER ? culprit.lower() : culprit.upper();
    return line + " becomes " + number(side + culprit.change());
  }

  private static String number(double value) {
    return Double.isFinite(value) ? ResultPrinter.rounded(value, DIGITS) : Double.toString(value);
  }
}
