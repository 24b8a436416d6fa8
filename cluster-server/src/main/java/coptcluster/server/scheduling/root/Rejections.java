package coptcluster.server.scheduling.root;

import coptcluster.model.ErrorCode;
import coptcluster.server.scheduling.Inventory;
import coptcluster.server.scheduling.NodeStatus;
import coptcluster.server.scheduling.Obstacle;
import coptcluster.server.scheduling.Request;
import coptcluster.server.scheduling.Requirements;
import coptcluster.server.scheduling.TreeMessage;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The words with which the root refuses a request that no node could ever serve. */
final class Rejections {
  private Rejections() {}

  static TreeMessage.Rejected rejection(
      PendingRequest pending, Obstacle obstacle, List<NodeStatus> nodes) {
    Request request = pending.request;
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
              (pending.asked.requirements().engine().isEmpty()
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
