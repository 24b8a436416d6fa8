//! COPT's parameters, so that a program can set them before it has a token.

use crate::wire::messages::ParameterDescription;

/// Each with its default, its least and its greatest value.
const DOUBLES: &[(&str, f64, f64, f64)] = &[
    ("TimeLimit", 1e20, 0.0, 1e20),
    ("SolTimeLimit", 1e20, 0.0, 1e20),
    ("MultiObjTimeLimit", 1e20, 0.0, 1e20),
    ("MemLimit", 1e20, 0.0, 1e20),
    ("MatrixTol", 1e-10, 0.0, 1e-7),
    ("QMatrixTol", 5e-14, 0.0, 1e-7),
    ("FeasTol", 1e-6, 1e-9, 1e-4),
    ("DualTol", 1e-6, 1e-9, 1e-4),
    ("IntTol", 1e-6, 1e-9, 0.1),
    ("PDLPTol", 1e-6, 1e-12, 1e-4),
    ("NLPTol", 1e-8, 1e-13, 1e-3),
    ("RelGap", 1e-4, 0.0, f64::MAX),
    ("AbsGap", 1e-6, 0.0, f64::MAX),
    ("TuneTimeLimit", 0.0, 0.0, 1e20),
    ("TuneTargetTime", 0.01, 0.0, f64::MAX),
    ("TuneTargetRelGap", 1e-4, 0.0, f64::MAX),
];

const INTEGERS: &[(&str, i32, i32, i32)] = &[
    ("NodeLimit", -1, -1, i32::MAX),
    ("BarIterLimit", 500, 0, i32::MAX),
    ("NLPIterLimit", 10000, 0, i32::MAX),
    ("MipNLPIterLimit", 100, -1, i32::MAX),
    ("Logging", 1, 0, 1),
    ("LogToConsole", 1, 0, 1),
    ("LogLevel", 2, 2, 3),
    ("Threads", -1, -1, 128),
    ("BarThreads", -1, -1, 128),
    ("SimplexThreads", -1, -1, 128),
    ("CrossoverThreads", -1, -1, 128),
    ("MipTasks", -1, -1, 256),
    ("Presolve", -1, -1, 4),
    ("Scaling", -1, -1, 1),
    ("Dualize", -1, -1, 1),
    ("DualPerturb", -1, -1, 1),
    ("BarHomogeneous", -1, -1, 1),
    ("ConflictAnalysis", -1, -1, 1),
    ("LpMethod", -1, -1, 6),
    ("ConcurrentLpMode", -1, -1, 3),
    ("DualPrice", -1, -1, 1),
    ("BarOrder", -1, -1, 2),
    ("BarStart", -1, -1, 2),
    ("Crossover", 1, -1, 1),
    ("ReqFarkasRay", 0, 0, 1),
    ("ReqSensitivity", 0, 0, 1),
    ("CutLevel", -1, -1, 3),
    ("RootCutLevel", -1, -1, 3),
    ("TreeCutLevel", -1, -1, 3),
    ("HeurLevel", -1, -1, 3),
    ("RoundingHeurLevel", -1, -1, 3),
    ("DivingHeurLevel", -1, -1, 3),
    ("SubMipHeurLevel", -1, -1, 3),
    ("StrongBranching", -1, -1, 3),
    ("PreRootHeurLevel", -1, -1, 3),
    ("FAPHeurLevel", -1, -1, 4),
    ("RootCutRounds", -1, -1, i32::MAX),
    ("NodeCutRounds", -1, -1, i32::MAX),
    ("MipStartNodeLimit", -1, -1, i32::MAX),
    ("GPUDevice", -1, -1, i32::MAX),
    ("MipStartMode", -1, -1, 2),
    ("MipRepair", -1, -1, 3),
    ("LazyConstraints", -1, -1, 1),
    ("LinearizeIndicators", 0, 0, 1),
    ("LinearizeSos", 0, 0, 1),
    ("NonConvex", -1, -1, 2),
    ("NLPMuUpdate", -1, -1, 1),
    ("NLPLinScale", -1, -1, 1),
    ("SDPMethod", -1, -1, 2),
    ("GPUMode", -1, -1, 2),
    ("IISMethod", -1, -1, 1),
    ("FeasRelaxMode", 0, 0, 5),
    ("TuneMethod", -1, -1, 1),
    ("TuneMode", -1, -1, 3),
    ("TuneMeasure", -1, -1, 1),
    ("TunePermutes", 0, 0, i32::MAX),
    ("TuneOutputLevel", 2, 0, 3),
    ("WriteDualProb", 0, 0, 1),
    ("MultiObjParamMode", 0, 0, 1),
    ("RandSeed", -1, -1, i32::MAX),
];

pub fn find(wanted: &str) -> Option<ParameterDescription> {
    let doubles = DOUBLES.iter().map(|row| (false, *row));
    let integers = INTEGERS.iter().map(|&(name, default, minimum, maximum)| {
        (true, (name, default.into(), minimum.into(), maximum.into()))
    });
    let (integer, (name, default_value, minimum, maximum)) = doubles
        .chain(integers)
        .find(|(_, row)| row.0.eq_ignore_ascii_case(wanted))?;
    Some(ParameterDescription {
        name: name.into(),
        integer,
        default_value,
        minimum,
        maximum,
    })
}
