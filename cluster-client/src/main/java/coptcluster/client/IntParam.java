package coptcluster.client;

/** Names of integer parameters. The engine says which it has, and may have others. */
public final class IntParam {
  public static final String NodeLimit = "NodeLimit";
  public static final String BarIterLimit = "BarIterLimit";
  public static final String NLPIterLimit = "NLPIterLimit";
  public static final String MipNLPIterLimit = "MipNLPIterLimit";
  public static final String Logging = "Logging";
  public static final String LogToConsole = "LogToConsole";
  public static final String LogLevel = "LogLevel";
  public static final String Threads = "Threads";
  public static final String BarThreads = "BarThreads";
  public static final String SimplexThreads = "SimplexThreads";
  public static final String CrossoverThreads = "CrossoverThreads";
  public static final String MipTasks = "MipTasks";
  public static final String Presolve = "Presolve";
  public static final String Scaling = "Scaling";
  public static final String Dualize = "Dualize";
  public static final String DualPerturb = "DualPerturb";
  public static final String BarHomogeneous = "BarHomogeneous";
  public static final String ConflictAnalysis = "ConflictAnalysis";
  public static final String LpMethod = "LpMethod";
  public static final String ConcurrentLpMode = "ConcurrentLpMode";
  public static final String DualPrice = "DualPrice";
  public static final String BarOrder = "BarOrder";
  public static final String BarStart = "BarStart";
  public static final String Crossover = "Crossover";
  public static final String CutLevel = "CutLevel";
  public static final String RootCutLevel = "RootCutLevel";
  public static final String TreeCutLevel = "TreeCutLevel";
  public static final String HeurLevel = "HeurLevel";
  public static final String RoundingHeurLevel = "RoundingHeurLevel";
  public static final String DivingHeurLevel = "DivingHeurLevel";
  public static final String SubMipHeurLevel = "SubMipHeurLevel";
  public static final String StrongBranching = "StrongBranching";
  public static final String PreRootHeurLevel = "PreRootHeurLevel";
  public static final String FAPHeurLevel = "FAPHeurLevel";
  public static final String RootCutRounds = "RootCutRounds";
  public static final String NodeCutRounds = "NodeCutRounds";
  public static final String MipStartNodeLimit = "MipStartNodeLimit";
  public static final String GPUDevice = "GPUDevice";
  public static final String MipStartMode = "MipStartMode";
  public static final String MipRepair = "MipRepair";
  public static final String LinearizeIndicators = "LinearizeIndicators";
  public static final String LinearizeSos = "LinearizeSos";
  public static final String NonConvex = "NonConvex";
  public static final String NLPMuUpdate = "NLPMuUpdate";
  public static final String NLPLinScale = "NLPLinScale";
  public static final String SDPMethod = "SDPMethod";
  public static final String GPUMode = "GPUMode";
  public static final String ReqFarkasRay = "ReqFarkasRay";
  public static final String ReqSensitivity = "ReqSensitivity";
  public static final String LazyConstraints = "LazyConstraints";
  public static final String MultiObjParamMode = "MultiObjParamMode";
  public static final String IISMethod = "IISMethod";
  public static final String FeasRelaxMode = "FeasRelaxMode";
  public static final String TuneMethod = "TuneMethod";
  public static final String TuneMode = "TuneMode";
  public static final String TuneMeasure = "TuneMeasure";
  public static final String TunePermutes = "TunePermutes";
  public static final String TuneOutputLevel = "TuneOutputLevel";

  /** The cluster's own: how many variants of a solve may race on free tokens. */
  public static final String Race = "Race";

  /** The engines of a race: the sum of 1 for COPT, 2 for HiGHS and 4 for SCIP, or 0 for its own. */
  public static final String RaceEngines = "RaceEngines";

  /** The cluster's own: the most trials that tuning runs at once, or 0 for all free tokens. */
  public static final String TuneTokens = "TuneTokens";

  private IntParam() {}
}
