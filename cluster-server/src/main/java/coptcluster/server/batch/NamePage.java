package coptcluster.server.batch;

import coptcluster.server.batch.JobsWire.NameSearch;
import coptcluster.server.store.SearchText;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Counts the named things that match a search, and keeps only those of one page. */
final class NamePage<T> {
  private final String sought;
  private final long offset;
  private final long limit;
  private final List<T> items = new ArrayList<>();
  private long total;

  NamePage(NameSearch search) {
    sought = SearchText.of(search.getText());
    offset = search.getOffset();
    limit = Math.min(search.getLimit(), JobSearch.MAX_PAGE);
  }

  void offer(String name, Supplier<T> item) {
    if (sought.isEmpty() || SearchText.of(name).contains(sought)) {
      if (total >= offset && items.size() < limit) {
        items.add(item.get());
      }
      total++;
    }
  }

  long total() {
    return total;
  }

  List<T> items() {
    return items;
  }
}
