package coptcluster.server.scheduling;

import coptcluster.model.ErrorCode;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The words of the scheduler's refusals. */
final class Explanations {
  private Explanations() {}

  /** The first line is the vendor's, which scripts look for. */
  static String noToken(String reason) {
    return "no more token available\n"
        + reason
        + "; set WaitTime in client.ini to wait in the queue";
  }

  static String timeout(String reason) {
    return reason + "; raise WaitTime in client.ini to wait longer";
  }

  static TreeMessage.Rejected rejection(
      Candidate candidate, Obstacle obstacle, List<NodeStatus> nodes) {
    Request request = candidate.request;
    Needs needs = request.needs();
    List<Offering> pool =
        nodes.stream()
            .map(NodeStatus::offering)
            .filter(offering -> offering.isInGroup(needs))
            .toList();
    return switch (obstacle) {
      case ALLOCATION ->
          new TreeMessage.Rejected(
              request.id(),
              ErrorCode.SESSION_ENDED,
              obstacle.reason(needs) + "; run copt_cmd alloc again, or unset COPT_ALLOCATION");
      case RESOURCE_UNKNOWN, RESOURCE_TOO_SMALL ->
          new TreeMessage.Rejected(
              request.id(),
              obstacle == Obstacle.RESOURCE_UNKNOWN
                  ? ErrorCode.NOT_FOUND
                  : ErrorCode.LIMIT_EXCEEDED,
              obstacle.reason(needs)
                  + "; the resources are: "
                  + listed(
                      nodes.stream()
                          .flatMap(node -> node.offering().resources().entrySet().stream())
                          .map(stock -> stock.getKey() + "=" + stock.getValue().count())));
      case GROUP ->
          new TreeMessage.Rejected(
              request.id(),
              ErrorCode.NOT_FOUND,
              "no node is in group "
                  + needs.group()
                  + "; the groups are: "
                  + listed(nodes.stream().flatMap(node -> node.offering().groups().stream())));
      case ENGINE ->
          new TreeMessage.Rejected(
              request.id(),
              ErrorCode.ENGINE_UNAVAILABLE,
              (candidate.asked.needs().engine().isEmpty()
                      ? "the default engine, " + needs.engine() + ","
                      : "engine " + needs.engine())
                  + " is not installed"
                  + (needs.group().isEmpty() ? "" : " in group " + needs.group())
                  + (needs.isInAllocation() ? " where the allocation is" : "")
                  + "; present: "
                  + listed(pool.stream().flatMap(offering -> offering.engines().stream())));
      case TOO_LARGE ->
          new TreeMessage.Rejected(
              request.id(),
              ErrorCode.LIMIT_EXCEEDED,
              "no node can reserve %d threads and %d MB; the most are %d threads and %d MB, so ask for less"
                  .formatted(
                      needs.threads(),
                      needs.memoryMegabytes(),
                      pool.stream().mapToInt(Offering::cores).max().orElse(0),
                      pool.stream().mapToLong(Offering::memoryMegabytes).max().orElse(0)));
      default -> new TreeMessage.Rejected(request.id(), ErrorCode.FILTERED, obstacle.reason(needs));
    };
  }

  private static String listed(Stream<?> items) {
    String list = items.map(Object::toString).distinct().sorted().collect(Collectors.joining(", "));
    return list.isEmpty() ? "none" : list;
  }
}
