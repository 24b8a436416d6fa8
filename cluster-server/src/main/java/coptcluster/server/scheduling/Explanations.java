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
    Requirements requirements = request.requirements();
    List<Inventory> pool =
        nodes.stream()
            .map(NodeStatus::inventory)
            .filter(inventory -> inventory.isInGroup(requirements))
            .toList();
    return switch (obstacle) {
      case ALLOCATION ->
          new TreeMessage.Rejected(
              request.id(),
              ErrorCode.SESSION_ENDED,
              obstacle.reason(requirements)
                  + "; run copt_cmd alloc again, or unset COPT_ALLOCATION");
      case RESOURCE_UNKNOWN, RESOURCE_TOO_SMALL ->
          new TreeMessage.Rejected(
              request.id(),
              obstacle == Obstacle.RESOURCE_UNKNOWN
                  ? ErrorCode.NOT_FOUND
                  : ErrorCode.LIMIT_EXCEEDED,
              obstacle.reason(requirements)
                  + "; the resources are: "
                  + listed(
                      nodes.stream()
                          .flatMap(node -> node.inventory().resources().entrySet().stream())
                          .map(stock -> stock.getKey() + "=" + stock.getValue().count())));
      case GROUP ->
          new TreeMessage.Rejected(
              request.id(),
              ErrorCode.NOT_FOUND,
              "no node is in group "
                  + requirements.group()
                  + "; the groups are: "
                  + listed(nodes.stream().flatMap(node -> node.inventory().groups().stream())));
      case ENGINE ->
          new TreeMessage.Rejected(
              request.id(),
              ErrorCode.ENGINE_UNAVAILABLE,
              (candidate.asked.requirements().engine().isEmpty()
                      ? "the default engine, " + requirements.engine() + ","
                      : "engine " + requirements.engine())
                  + " is not installed"
                  + (requirements.group().isEmpty() ? "" : " in group " + requirements.group())
                  + (requirements.isInAllocation() ? " where the allocation is" : "")
                  + "; present: "
                  + listed(pool.stream().flatMap(inventory -> inventory.engines().stream())));
      case TOO_LARGE ->
          new TreeMessage.Rejected(
              request.id(),
              ErrorCode.LIMIT_EXCEEDED,
              "no node can reserve %d threads and %d MB; the most are %d threads and %d MB, so ask for less"
                  .formatted(
                      requirements.threads(),
                      requirements.memoryMegabytes(),
                      pool.stream().mapToInt(Inventory::cores).max().orElse(0),
                      pool.stream().mapToLong(Inventory::memoryMegabytes).max().orElse(0)));
      default ->
          new TreeMessage.Rejected(request.id(), ErrorCode.FILTERED, obstacle.reason(requirements));
    };
  }

  private static String listed(Stream<?> items) {
    String list = items.map(Object::toString).distinct().sorted().collect(Collectors.joining(", "));
    return list.isEmpty() ? "none" : list;
  }
}
