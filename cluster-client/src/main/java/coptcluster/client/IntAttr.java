package coptcluster.client;

/** Names for {@link Model#getIntAttr}. */
public final class IntAttr {
  public static final String Cols = "Cols";
  public static final String Rows = "Rows";
  public static final String Elems = "Elems";
  public static final String QElems = "QElems";
  public static final String Bins = "Bins";

  /** The integer variables that are not binary. */
  public static final String Ints = "Ints";

  public static final String Soss = "Soss";
  public static final String Cones = "Cones";
  public static final String ExpCones = "ExpCones";
  public static final String QConstrs = "QConstrs";
  public static final String Indicators = "Indicators";
  public static final String MultiObjs = "MultiObjs";
  public static final String ObjSense = "ObjSense";
  public static final String HasQObj = "HasQObj";
  public static final String IsMIP = "IsMIP";

  /** How the last solve ended, a {@link coptcluster.client.Status}, whatever the kind of model. */
  public static final String Status = "Status";

  public static final String LpStatus = "LpStatus";
  public static final String MipStatus = "MipStatus";

  /** 1 if there is a solution to read, which the status alone does not tell. */
  public static final String HasSol = "HasSol";

  public static final String HasLpSol = "HasLpSol";
  public static final String HasMipSol = "HasMipSol";
  public static final String HasBasis = "HasBasis";
  public static final String HasDualFarkas = "HasDualFarkas";
  public static final String HasPrimalRay = "HasPrimalRay";
  public static final String HasSensitivity = "HasSensitivity";
  public static final String SimplexIter = "SimplexIter";
  public static final String BarrierIter = "BarrierIter";
  public static final String PDLPIter = "PDLPIter";
  public static final String NodeCnt = "NodeCnt";
  public static final String PoolSols = "PoolSols";
  public static final String HasIIS = "HasIIS";
  public static final String IsMinIIS = "IsMinIIS";
  public static final String IISCols = "IISCols";
  public static final String IISRows = "IISRows";
  public static final String IISSOSs = "IISSOSs";
  public static final String IISIndicators = "IISIndicators";
  public static final String HasFeasRelaxSol = "HasFeasRelaxSol";
  public static final String TuneResults = "TuneResults";

  /** The cluster's own: the racer that won the last solve, from 1; or 0 if it was no race. */
  public static final String RaceWinner = "RaceWinner";

  private IntAttr() {}
}
