package coptcluster.server.tree;

import org.jspecify.annotations.Nullable;

/**
 * How a child stands with its parent.
 *
 * @param since when the link was made or lost, in ISO 8601
 * @param reason why there is no link
 */
public record ParentLink(String node, boolean linked, String since, @Nullable String reason) {}
