package coptcluster.model;

import java.util.AbstractMap;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A summary's attributes, by names that ignore case. Immutable, so that the many revisions of one
 * summary share them: COPT gives some seventy.
 */
final class Attributes extends AbstractMap<String, Double> {
  private final SortedMap<String, Double> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private Attributes(Map<String, Double> values) {
    byName.putAll(values);
  }

  static Attributes of(Map<String, Double> values) {
    return values instanceof Attributes shared ? shared : new Attributes(values);
  }

  Attributes with(String name, double value) {
    if (Double.valueOf(value).equals(byName.get(name))) {
      return this;
    }
    Attributes changed = new Attributes(byName);
    changed.byName.put(name, value);
    return changed;
  }

  @Override
  public @Nullable Double get(@Nullable Object name) {
    return byName.get(name);
  }

  @Override
  public boolean containsKey(@Nullable Object name) {
    return byName.containsKey(name);
  }

  @Override
  public Set<Entry<String, Double>> entrySet() {
    return Collections.unmodifiableMap(byName).entrySet();
  }
}
