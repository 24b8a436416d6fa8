package coptcluster.engine.scip;

/** The functions of SCIP's library that reach SoPlex, its LP solver. {@link ScipApi} loads them. */
final class SoplexApi {
  private SoplexApi() {}

  static native int SCIPlpiCreate(long[] lpi, long messagehdlr, String name, int objsen);

  static native int SCIPlpiFree(long[] lpi);

  static native int SCIPlpiLoadColLP(
      long lpi,
      int objsen,
      int ncols,
      double[] obj,
      double[] lb,
      double[] ub,
      long colnames,
      int nrows,
      double[] lhs,
      double[] rhs,
      long rownames,
      int nnonz,
      int[] beg,
      int[] ind,
      double[] val);

  static native int SCIPlpiSetIntpar(long lpi, int type, int ival);

  static native int SCIPlpiSetRealpar(long lpi, int type, double dval);

  static native int SCIPlpiSetBase(long lpi, int[] cstat, int[] rstat);

  static native int SCIPlpiSolveDual(long lpi);

  static native int SCIPlpiInterrupt(long lpi, int interrupt);

  static native int SCIPlpiGetInternalStatus(long lpi);

  static native int SCIPlpiGetIterations(long lpi, int[] iterations);

  static native int SCIPlpiGetSol(
      long lpi,
      double[] objval,
      double[] primsol,
      double[] dualsol,
      double[] activity,
      double[] redcost);

  static native int SCIPlpiGetBase(long lpi, int[] cstat, int[] rstat);

  static native int SCIPlpiHasDualRay(long lpi);

  static native int SCIPlpiGetDualfarkas(long lpi, double[] dualfarkas);

  static native int SCIPlpiHasPrimalRay(long lpi);

  static native int SCIPlpiGetPrimalRay(long lpi, double[] ray);
}
