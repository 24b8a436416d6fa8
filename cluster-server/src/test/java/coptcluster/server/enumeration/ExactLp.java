package coptcluster.server.enumeration;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.math3.fraction.BigFraction;

/** Solves an LP in a few columns with fractions, by Seidel's method, inside a vast box. */
final class ExactLp {
  static final BigFraction BOX = new BigFraction(BigInteger.TEN.pow(30));

  /** {@code factors * x <= side}. */
  record Row(List<BigFraction> factors, BigFraction side) {
    /** {@code sign * x[column] <= side}. */
    static Row on(int column, int count, int sign, BigFraction side) {
      return new Row(
          IntStream.range(0, count).mapToObj(i -> new BigFraction(i == column ? sign : 0)).toList(),
          side);
    }

    BigFraction at(List<BigFraction> point) {
      BigFraction sum = BigFraction.ZERO;
      for (int i = 0; i < point.size(); i++) {
        sum = sum.add(factors.get(i).multiply(point.get(i)));
      }
      return sum;
    }

    /** This row without a column, where {@code tight} holds as an equation. */
    Row without(int column, Row tight) {
      BigFraction ratio = factors.get(column).divide(tight.factors.get(column));
      return new Row(
          IntStream.range(0, factors.size())
              .filter(i -> i != column)
              .mapToObj(i -> factors.get(i).subtract(ratio.multiply(tight.factors.get(i))))
              .toList(),
          side.subtract(ratio.multiply(tight.side)));
    }
  }

  private ExactLp() {}

  /** A point at which {@code cost} is least, if there is any point. */
  static Optional<List<BigFraction>> minimize(Row cost, List<Row> rows) {
    int count = cost.factors.size();
    List<BigFraction> point =
        cost.factors.stream().map(factor -> BOX.multiply(-sign(factor))).toList();
    for (int i = 0; i < rows.size(); i++) {
      Row tight = rows.get(i);
      if (tight.at(point).compareTo(tight.side) <= 0) {
        continue;
      }
      int column =
          IntStream.range(0, count)
              .filter(j -> sign(tight.factors.get(j)) != 0)
              .findFirst()
              .orElse(-1);
      if (column < 0) {
        return Optional.empty();
      }
      List<Row> earlier = new ArrayList<>(rows.subList(0, i));
      earlier.add(Row.on(column, count, 1, BOX));
      earlier.add(Row.on(column, count, -1, BOX));
      earlier.replaceAll(row -> row.without(column, tight));
      Optional<List<BigFraction>> rest = minimize(cost.without(column, tight), earlier);
      if (rest.isEmpty()) {
        return rest;
      }
      point = new ArrayList<>(rest.get());
      point.add(column, BigFraction.ZERO);
      point.set(column, tight.side.subtract(tight.at(point)).divide(tight.factors.get(column)));
    }
    return Optional.of(point);
  }

  static int sign(BigFraction number) {
    return number.getNumerator().signum();
  }
}
