package coptcluster.model.check;

import java.util.List;
import java.util.regex.Pattern;

/**
 * COPT's parameter names and our own, only to word things well: which of them exist is an engine's
 * to say.
 */
public final class ParameterNames {
  public static final List<String> KNOWN =
      Pattern.compile("\\s+")
          .splitAsStream(
              """
      TimeLimit SolTimeLimit MemLimit NodeLimit BarIterLimit NLPIterLimit MipNLPIterLimit
      MultiObjTimeLimit MatrixTol QMatrixTol FeasTol DualTol IntTol PDLPTol NLPTol RelGap AbsGap
      Logging LogLevel Threads BarThreads SimplexThreads CrossoverThreads MipTasks Presolve Scaling
      Dualize DualPerturb BarHomogeneous ConflictAnalysis LpMethod ConcurrentLpMode DualPrice
      BarOrder BarStart Crossover ReqFarkasRay ReqSensitivity CutLevel RootCutLevel TreeCutLevel
      HeurLevel RoundingHeurLevel DivingHeurLevel SubMipHeurLevel StrongBranching PreRootHeurLevel
      FAPHeurLevel RootCutRounds NodeCutRounds MipStartNodeLimit GPUDevice MipStartMode MipRepair
      LazyConstraints LinearizeIndicators LinearizeSos NonConvex NLPMuUpdate NLPLinScale SDPMethod
      GPUMode IISMethod FeasRelaxMode TuneTimeLimit TuneTargetTime TuneTargetRelGap TuneMethod
      TuneMode TuneMeasure TunePermutes TuneOutputLevel WriteDualProb MultiObjParamMode RandSeed
      ConfirmTime Race RaceEngines TuneTokens
      """)
          .toList();

  private ParameterNames() {}

  /** The name in COPT's letter case if it is a known one, else as it was given. */
  public static String spelling(String name) {
    return KNOWN.stream().filter(name::equalsIgnoreCase).findFirst().orElse(name);
  }
}
