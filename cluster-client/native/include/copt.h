/*
 * The C API of coptcluster's libcopt, which solves on a cluster.
 *
 * This is not Cardinal Operations' header or library. It has the same public names and numbers,
 * so that programs written for COPT compile and run unchanged.
 *
 * Every function returns 0 or an error code, which COPT_GetRetcodeMsg explains. Indices count
 * from 0, and text is UTF-8.
 */

#ifndef COPTCLUSTER_COPT_H
#define COPTCLUSTER_COPT_H

#include <stdint.h>

#ifdef _WIN32
#define COPT_CALL __stdcall
#else
#define COPT_CALL
#endif

#define COPT_INT64 int64_t

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Constants ---- */

/* The release of COPT whose API this is. It says nothing of the cluster's engines. */
#define COPT_VERSION_MAJOR 8
#define COPT_VERSION_MINOR 0
#define COPT_VERSION_TECHNICAL 3

/* Return codes. The cluster's own, from 129 up, are listed in docs/protocol.md. */
#define COPT_RETCODE_OK 0
#define COPT_RETCODE_MEMORY 1
#define COPT_RETCODE_FILE 2
#define COPT_RETCODE_INVALID 3
#define COPT_RETCODE_LICENSE 4
#define COPT_RETCODE_INTERNAL 5
#define COPT_RETCODE_THREAD 6
#define COPT_RETCODE_SERVER 7
#define COPT_RETCODE_NONCONVEX 8
#define COPT_RETCODE_MEMORY_GPU 9

/* Room enough for any message. */
#define COPT_BUFFSIZE 1000

/* Settings for COPT_SetEnvConfig. */
#define COPT_CLIENT_CAFILE "CaFile"
#define COPT_CLIENT_CERTFILE "CertFile"
#define COPT_CLIENT_CERTKEYFILE "CertKeyFile"
#define COPT_CLIENT_CLUSTER "Cluster"
#define COPT_CLIENT_FLOATING "Floating"
#define COPT_CLIENT_PASSWORD "PassWord"
#define COPT_CLIENT_PORT "Port"
#define COPT_CLIENT_PRIORITY "Priority"
#define COPT_CLIENT_WAITTIME "WaitTime"
#define COPT_CLIENT_WEBACCESSKEY "WebAccessKey"
#define COPT_CLIENT_WEBLICENSEID "WebLicenseId"
#define COPT_CLIENT_WEBSERVER "WebServer"
#define COPT_CLIENT_WEBTOKENDURATION "WebTokenDuration"

/* A bound of this size or more is no bound. */
#define COPT_INFINITY 1e30

/* A value that a MIP start leaves open. */
#define COPT_UNDEFINED 1e40

/* Directions. */
#define COPT_MINIMIZE 1
#define COPT_MAXIMIZE (-1)

/* Column types. */
#define COPT_CONTINUOUS 'C'
#define COPT_INTEGER 'I'
#define COPT_BINARY 'B'

/* Row senses. A range is given as its upper bound and then its width. */
#define COPT_EQUAL 'E'
#define COPT_LESS_EQUAL 'L'
#define COPT_GREATER_EQUAL 'G'
#define COPT_RANGE 'R'
#define COPT_FREE 'N'

/* Kinds of set, indicator and cone. */
#define COPT_SOS_TYPE1 1
#define COPT_SOS_TYPE2 2
#define COPT_INDICATOR_IF 1
#define COPT_INDICATOR_ONLYIF 2
#define COPT_INDICATOR_IFANDONLYIF 3
#define COPT_CONE_QUAD 1
#define COPT_CONE_RQUAD 2
#define COPT_EXPCONE_PRIMAL 3
#define COPT_EXPCONE_DUAL 4

/* What ranks one of several objectives, for COPT_MultiObjSetObjParam. */
#define COPT_MULTIOBJ_ABSTOL "MultiObjAbsTol"
#define COPT_MULTIOBJ_PRIORITY "MultiObjPriority"
#define COPT_MULTIOBJ_RELTOL "MultiObjRelTol"
#define COPT_MULTIOBJ_WEIGHT "MultiObjWeight"

/* Parameters. Which of them a solve takes depends on its engine. */
#define COPT_INTPARAM_BARHOMOGENEOUS "BarHomogeneous"
#define COPT_INTPARAM_BARITERLIMIT "BarIterLimit"
#define COPT_INTPARAM_BARORDER "BarOrder"
#define COPT_INTPARAM_BARSTART "BarStart"
#define COPT_INTPARAM_BARTHREADS "BarThreads"
#define COPT_INTPARAM_CONCURRENTLPMODE "ConcurrentLpMode"
#define COPT_INTPARAM_CONFLICTANALYSIS "ConflictAnalysis"
#define COPT_INTPARAM_CROSSOVER "Crossover"
#define COPT_INTPARAM_CROSSOVERTHREADS "CrossoverThreads"
#define COPT_INTPARAM_CUTLEVEL "CutLevel"
#define COPT_INTPARAM_DIVINGHEURLEVEL "DivingHeurLevel"
#define COPT_INTPARAM_DUALIZE "Dualize"
#define COPT_INTPARAM_DUALPERTURB "DualPerturb"
#define COPT_INTPARAM_DUALPRICE "DualPrice"
#define COPT_INTPARAM_FAPHEURLEVEL "FAPHeurLevel"
#define COPT_INTPARAM_FEASRELAXMODE "FeasRelaxMode"
#define COPT_INTPARAM_GPUDEVICE "GPUDevice"
#define COPT_INTPARAM_GPUMODE "GPUMode"
#define COPT_INTPARAM_HEURLEVEL "HeurLevel"
#define COPT_INTPARAM_IISMETHOD "IISMethod"
#define COPT_INTPARAM_LAZYCONSTRAINTS "LazyConstraints"
#define COPT_INTPARAM_LINEARIZEINDICATORS "LinearizeIndicators"
#define COPT_INTPARAM_LINEARIZESOS "LinearizeSos"
#define COPT_INTPARAM_LOGGING "Logging"
#define COPT_INTPARAM_LOGLEVEL "LogLevel"
#define COPT_INTPARAM_LOGTOCONSOLE "LogToConsole"
#define COPT_INTPARAM_LPMETHOD "LpMethod"
#define COPT_INTPARAM_MIPNLPITERLIMIT "MipNLPIterLimit"
#define COPT_INTPARAM_MIPREPAIR "MipRepair"
#define COPT_INTPARAM_MIPSTARTMODE "MipStartMode"
#define COPT_INTPARAM_MIPSTARTNODELIMIT "MipStartNodeLimit"
#define COPT_INTPARAM_MIPTASKS "MipTasks"
#define COPT_INTPARAM_MULTIOBJPARAMMODE "MultiObjParamMode"
#define COPT_INTPARAM_NLPITERLIMIT "NLPIterLimit"
#define COPT_INTPARAM_NLPLINSCALE "NLPLinScale"
#define COPT_INTPARAM_NLPMUUPDATE "NLPMuUpdate"
#define COPT_INTPARAM_NODECUTROUNDS "NodeCutRounds"
#define COPT_INTPARAM_NODELIMIT "NodeLimit"
#define COPT_INTPARAM_NONCONVEX "NonConvex"
#define COPT_INTPARAM_PREROOTHEURLEVEL "PreRootHeurLevel"
#define COPT_INTPARAM_PRESOLVE "Presolve"
#define COPT_INTPARAM_REQFARKASRAY "ReqFarkasRay"
#define COPT_INTPARAM_REQSENSITIVITY "ReqSensitivity"
#define COPT_INTPARAM_ROOTCUTLEVEL "RootCutLevel"
#define COPT_INTPARAM_ROOTCUTROUNDS "RootCutRounds"
#define COPT_INTPARAM_ROUNDINGHEURLEVEL "RoundingHeurLevel"
#define COPT_INTPARAM_SCALING "Scaling"
#define COPT_INTPARAM_SDPMETHOD "SDPMethod"
#define COPT_INTPARAM_SIMPLEXTHREADS "SimplexThreads"
#define COPT_INTPARAM_STRONGBRANCHING "StrongBranching"
#define COPT_INTPARAM_SUBMIPHEURLEVEL "SubMipHeurLevel"
#define COPT_INTPARAM_THREADS "Threads"
#define COPT_INTPARAM_TREECUTLEVEL "TreeCutLevel"
#define COPT_INTPARAM_TUNEMEASURE "TuneMeasure"
#define COPT_INTPARAM_TUNEMETHOD "TuneMethod"
#define COPT_INTPARAM_TUNEMODE "TuneMode"
#define COPT_INTPARAM_TUNEOUTPUTLEVEL "TuneOutputLevel"
#define COPT_INTPARAM_TUNEPERMUTES "TunePermutes"
#define COPT_DBLPARAM_ABSGAP "AbsGap"
#define COPT_DBLPARAM_DUALTOL "DualTol"
#define COPT_DBLPARAM_FEASTOL "FeasTol"
#define COPT_DBLPARAM_INTTOL "IntTol"
#define COPT_DBLPARAM_MATRIXTOL "MatrixTol"
#define COPT_DBLPARAM_MULTIOBJTIMELIMIT "MultiObjTimeLimit"
#define COPT_DBLPARAM_NLPTOL "NLPTol"
#define COPT_DBLPARAM_PDLPTOL "PDLPTol"
#define COPT_DBLPARAM_RELGAP "RelGap"
#define COPT_DBLPARAM_SOLTIMELIMIT "SolTimeLimit"
#define COPT_DBLPARAM_TIMELIMIT "TimeLimit"
#define COPT_DBLPARAM_TUNETARGETRELGAP "TuneTargetRelGap"
#define COPT_DBLPARAM_TUNETARGETTIME "TuneTargetTime"
#define COPT_DBLPARAM_TUNETIMELIMIT "TuneTimeLimit"

/* Attributes. */
#define COPT_INTATTR_AFFINECONES "AffineCones"
#define COPT_INTATTR_BARRIERITER "BarrierIter"
#define COPT_INTATTR_BINS "Bins"
#define COPT_INTATTR_COLS "Cols"
#define COPT_INTATTR_CONES "Cones"
#define COPT_INTATTR_ELEMS "Elems"
#define COPT_INTATTR_EXPCONES "ExpCones"
#define COPT_INTATTR_HASBASIS "HasBasis"
#define COPT_INTATTR_HASBRANCHFACTOR "HasBranchFactor"
#define COPT_INTATTR_HASDUALFARKAS "HasDualFarkas"
#define COPT_INTATTR_HASFEASRELAXSOL "HasFeasRelaxSol"
#define COPT_INTATTR_HASIIS "HasIIS"
#define COPT_INTATTR_HASLPSOL "HasLpSol"
#define COPT_INTATTR_HASMIPSOL "HasMipSol"
#define COPT_INTATTR_HASNLOBJ "HasNLObj"
#define COPT_INTATTR_HASPRIMALRAY "HasPrimalRay"
#define COPT_INTATTR_HASPSDOBJ "HasPSDObj"
#define COPT_INTATTR_HASQOBJ "HasQObj"
#define COPT_INTATTR_HASSENSITIVITY "HasSensitivity"
#define COPT_INTATTR_HASSOL "HasSol"
#define COPT_INTATTR_IISCOLS "IISCols"
#define COPT_INTATTR_IISINDICATORS "IISIndicators"
#define COPT_INTATTR_IISROWS "IISRows"
#define COPT_INTATTR_IISSOSS "IISSOSs"
#define COPT_INTATTR_INDICATORS "Indicators"
#define COPT_INTATTR_INTS "Ints"
#define COPT_INTATTR_ISMINIIS "IsMinIIS"
#define COPT_INTATTR_ISMIP "IsMIP"
#define COPT_INTATTR_LMICONSTRS "LMIConstrs"
#define COPT_INTATTR_LPSTATUS "LpStatus"
#define COPT_INTATTR_MIPSTATUS "MipStatus"
#define COPT_INTATTR_MULTIOBJS "MultiObjs"
#define COPT_INTATTR_NLCONSTRS "NLConstrs"
#define COPT_INTATTR_NLELEMS "NLElems"
#define COPT_INTATTR_NODECNT "NodeCnt"
#define COPT_INTATTR_OBJSENSE "ObjSense"
#define COPT_INTATTR_PDLPITER "PDLPIter"
#define COPT_INTATTR_POOLSOLS "PoolSols"
#define COPT_INTATTR_PSDCOLS "PSDCols"
#define COPT_INTATTR_PSDCONSTRS "PSDConstrs"
#define COPT_INTATTR_PSDELEMS "PSDElems"
#define COPT_INTATTR_QCONSTRS "QConstrs"
#define COPT_INTATTR_QELEMS "QElems"
#define COPT_INTATTR_ROWS "Rows"
#define COPT_INTATTR_SIMPLEXITER "SimplexIter"
#define COPT_INTATTR_SOSS "Soss"
#define COPT_INTATTR_STATUS "Status"
#define COPT_INTATTR_SYMMATS "SymMats"
#define COPT_INTATTR_TUNERESULTS "TuneResults"
#define COPT_DBLATTR_BESTBND "BestBnd"
#define COPT_DBLATTR_BESTGAP "BestGap"
#define COPT_DBLATTR_BESTOBJ "BestObj"
#define COPT_DBLATTR_FEASRELAXOBJ "FeasRelaxObj"
#define COPT_DBLATTR_LPOBJVAL "LpObjval"
#define COPT_DBLATTR_MAXBOUND "MaxBound"
#define COPT_DBLATTR_MAXCOST "MaxCost"
#define COPT_DBLATTR_MAXELEM "MaxElem"
#define COPT_DBLATTR_MAXQCOST "MaxQCost"
#define COPT_DBLATTR_MAXQELEM "MaxQElem"
#define COPT_DBLATTR_MAXQLELEM "MaxQLElem"
#define COPT_DBLATTR_MAXQRHS "MaxQRHS"
#define COPT_DBLATTR_MAXRHS "MaxRHS"
#define COPT_DBLATTR_MINBOUND "MinBound"
#define COPT_DBLATTR_MINCOST "MinCost"
#define COPT_DBLATTR_MINELEM "MinElem"
#define COPT_DBLATTR_MINQCOST "MinQCost"
#define COPT_DBLATTR_MINQELEM "MinQElem"
#define COPT_DBLATTR_MINQLELEM "MinQLElem"
#define COPT_DBLATTR_MINQRHS "MinQRHS"
#define COPT_DBLATTR_MINRHS "MinRHS"
#define COPT_DBLATTR_OBJBOUND "ObjBound"
#define COPT_DBLATTR_OBJCONST "ObjConst"
#define COPT_DBLATTR_OBJVAL "ObjVal"
#define COPT_DBLATTR_SOLVINGTIME "SolvingTime"

/* Figures that each column or row has. */
#define COPT_DBLINFO_BRANCHFACTOR "BranchFactor"
#define COPT_DBLINFO_DUAL "Dual"
#define COPT_DBLINFO_DUALFARKAS "DualFarkas"
#define COPT_DBLINFO_LB "LB"
#define COPT_DBLINFO_OBJ "Obj"
#define COPT_DBLINFO_PRIMALRAY "PrimalRay"
#define COPT_DBLINFO_REDCOST "RedCost"
#define COPT_DBLINFO_RELAXLB "RelaxLB"
#define COPT_DBLINFO_RELAXUB "RelaxUB"
#define COPT_DBLINFO_RELAXVALUE "RelaxValue"
#define COPT_DBLINFO_SALBLOW "SALBLow"
#define COPT_DBLINFO_SALBUP "SALBUp"
#define COPT_DBLINFO_SAOBJLOW "SAObjLow"
#define COPT_DBLINFO_SAOBJUP "SAObjUp"
#define COPT_DBLINFO_SAUBLOW "SAUBLow"
#define COPT_DBLINFO_SAUBUP "SAUBUp"
#define COPT_DBLINFO_SLACK "Slack"
#define COPT_DBLINFO_UB "UB"
#define COPT_DBLINFO_VALUE "Value"

/* The values of the attributes Status, LpStatus and MipStatus. */
#define COPT_STATUS_UNSTARTED 0
#define COPT_STATUS_OPTIMAL 1
#define COPT_STATUS_INFEASIBLE 2
#define COPT_STATUS_UNBOUNDED 3
#define COPT_STATUS_INF_OR_UNB 4
#define COPT_STATUS_NUMERICAL 5
#define COPT_STATUS_NODELIMIT 6
#define COPT_STATUS_IMPRECISE 7
#define COPT_STATUS_TIMEOUT 8
#define COPT_STATUS_UNFINISHED 9
#define COPT_STATUS_INTERRUPTED 10
#define COPT_STATUS_ITERLIMIT 11
#define COPT_STATUS_MEMLIMIT 12
#define COPT_STATUS_LOCAL_OPTIMAL 20
#define COPT_STATUS_LOCAL_INFEASIBLE 21
#define COPT_LPSTATUS_UNSTARTED 0
#define COPT_LPSTATUS_OPTIMAL 1
#define COPT_LPSTATUS_INFEASIBLE 2
#define COPT_LPSTATUS_UNBOUNDED 3
#define COPT_LPSTATUS_NUMERICAL 5
#define COPT_LPSTATUS_IMPRECISE 7
#define COPT_LPSTATUS_TIMEOUT 8
#define COPT_LPSTATUS_UNFINISHED 9
#define COPT_LPSTATUS_INTERRUPTED 10
#define COPT_LPSTATUS_ITERLIMIT 11
#define COPT_MIPSTATUS_UNSTARTED 0
#define COPT_MIPSTATUS_OPTIMAL 1
#define COPT_MIPSTATUS_INFEASIBLE 2
#define COPT_MIPSTATUS_UNBOUNDED 3
#define COPT_MIPSTATUS_INF_OR_UNB 4
#define COPT_MIPSTATUS_NODELIMIT 6
#define COPT_MIPSTATUS_TIMEOUT 8
#define COPT_MIPSTATUS_UNFINISHED 9
#define COPT_MIPSTATUS_INTERRUPTED 10

/* Where a column or row stands in a basis. */
#define COPT_BASIS_LOWER 0
#define COPT_BASIS_BASIC 1
#define COPT_BASIS_UPPER 2
#define COPT_BASIS_SUPERBASIC 3
#define COPT_BASIS_FIXED 4

/* When a callback is called. Join these with |. */
#define COPT_CBCONTEXT_MIPRELAX 1
#define COPT_CBCONTEXT_MIPSOL 2
#define COPT_CBCONTEXT_MIPNODE 4
#define COPT_CBCONTEXT_INCUMBENT 8

/* What a callback can ask for. */
#define COPT_CBINFO_BESTBND "BestBnd"
#define COPT_CBINFO_BESTOBJ "BestObj"
#define COPT_CBINFO_HASINCUMBENT "HasIncumbent"
#define COPT_CBINFO_INCUMBENT "Incumbent"
#define COPT_CBINFO_MIPCANDIDATE "MipCandidate"
#define COPT_CBINFO_MIPCANDOBJ "MipCandObj"
#define COPT_CBINFO_NODESTATUS "NodeStatus"
#define COPT_CBINFO_RELAXSOLOBJ "RelaxSolObj"
#define COPT_CBINFO_RELAXSOLUTION "RelaxSolution"

/* For nonlinear models, which this library refuses. */
#define COPT_NL_PLUS (-10)
#define COPT_NL_MINUS (-11)
#define COPT_NL_MULT (-12)
#define COPT_NL_DIV (-13)
#define COPT_NL_POW (-14)
#define COPT_NL_SQRT (-15)
#define COPT_NL_EXP (-16)
#define COPT_NL_LOG (-17)
#define COPT_NL_LOG10 (-18)
#define COPT_NL_NEG (-19)
#define COPT_NL_ABS (-20)
#define COPT_NL_FLOOR (-21)
#define COPT_NL_CEIL (-22)
#define COPT_NL_SIN (-31)
#define COPT_NL_COS (-32)
#define COPT_NL_TAN (-33)
#define COPT_NL_SINH (-34)
#define COPT_NL_COSH (-35)
#define COPT_NL_TANH (-36)
#define COPT_NL_ASIN (-41)
#define COPT_NL_ACOS (-42)
#define COPT_NL_ATAN (-43)
#define COPT_NL_ASINH (-44)
#define COPT_NL_ACOSH (-45)
#define COPT_NL_ATANH (-46)
#define COPT_NL_ATAN2 (-47)
#define COPT_NL_SUM (-50)
#define COPT_NL_GET (-60)
#define COPT_NL_POSTFIX (-99)
#define COPT_EVALTYPE_OBJVAL 1
#define COPT_EVALTYPE_CONSTRVAL 2
#define COPT_EVALTYPE_GRADIENT 4
#define COPT_EVALTYPE_JACOBIAN 8
#define COPT_EVALTYPE_HESSIAN 16
#define COPT_DENSETYPE_ROWMAJOR (-1)
#define COPT_DENSETYPE_COLMAJOR (-2)

/* ---- Handles ---- */

typedef struct copt_env_config_s copt_env_config;
typedef struct copt_env_s copt_env;
typedef struct copt_prob_s copt_prob;

/* ---- Environments and problems ---- */

/* Whose library this is, and what went wrong. */
int COPT_CALL COPT_GetBanner(char *text, int room);
int COPT_CALL COPT_GetRetcodeMsg(int code, char *text, int room);
int COPT_CALL COPT_GetLicenseMsg(copt_env *env, char *text, int room);

/* Settings that take the place of those in client.ini. */
int COPT_CALL COPT_CreateEnvConfig(copt_env_config **config);
int COPT_CALL COPT_DeleteEnvConfig(copt_env_config **config);
int COPT_CALL COPT_SetEnvConfig(copt_env_config *config, const char *name, const char *value);

/* An environment takes no token until it first needs the cluster. */
int COPT_CALL COPT_CreateEnv(copt_env **env);
int COPT_CALL COPT_CreateEnvWithPath(const char *folder, copt_env **env);
int COPT_CALL COPT_CreateEnvWithConfig(copt_env_config *config, copt_env **env);
int COPT_CALL COPT_CloseEnv(copt_env **env);
int COPT_CALL COPT_DeleteEnv(copt_env **env);

/* Problems. Edits take effect at once, so COPT_Update has nothing to do. */
int COPT_CALL COPT_CreateProb(copt_env *env, copt_prob **prob);
int COPT_CALL COPT_CreateCopy(copt_prob *prob, copt_prob **copy);
int COPT_CALL COPT_ClearProb(copt_prob *prob);
int COPT_CALL COPT_Update(copt_prob *prob);
int COPT_CALL COPT_Reset(copt_prob *prob, int also_starts);
int COPT_CALL COPT_DeleteProb(copt_prob **prob);

/* ---- Building and editing ---- */

/*
 * These work on the program's own machine, and a call that is refused changes nothing.
 *
 * Vector i of several has counts[i] entries from starts[i] on. If counts is null, starts has one
 * more element, and each vector ends where the next begins.
 *
 * A row is given by a sense and a right-hand side. With a null array of senses, or the sense 0,
 * side and other_side are its lower and upper bound.
 *
 * A null list stands for the first `count` items, except in a deletion. A function that takes
 * `room` reports in `needed` how much it takes: call it first with all of its arrays null.
 */

/* Replaces the whole problem. The matrix is given by column. */
int COPT_CALL COPT_LoadProb(copt_prob *prob, int column_count, int row_count, int direction,
    double constant, const double *costs, const int *starts, const int *counts, const int *rows,
    const double *values, const char *types, const double *lower, const double *upper,
    const char *senses, const double *sides, const double *other_sides,
    const char *const *column_names, const char *const *row_names);

/* Columns. */
int COPT_CALL COPT_AddCol(copt_prob *prob, double cost, int count, const int *rows,
    const double *values, char type, double lower, double upper, const char *name);
int COPT_CALL COPT_AddCols(copt_prob *prob, int count, const double *costs, const int *starts,
    const int *counts, const int *rows, const double *values, const char *types,
    const double *lower, const double *upper, const char *const *names);
int COPT_CALL COPT_GetCols(copt_prob *prob, int count, const int *list, int *starts, int *counts,
    int *rows, double *values, int room, int *needed);
int COPT_CALL COPT_SetColLower(copt_prob *prob, int count, const int *list, const double *bounds);
int COPT_CALL COPT_SetColUpper(copt_prob *prob, int count, const int *list, const double *bounds);
int COPT_CALL COPT_SetColType(copt_prob *prob, int count, const int *list, const char *types);
int COPT_CALL COPT_GetColType(copt_prob *prob, int count, const int *list, char *types);
int COPT_CALL COPT_SetColNames(copt_prob *prob, int count, const int *list,
    const char *const *names);
int COPT_CALL COPT_GetColName(copt_prob *prob, int index, char *name, int room, int *needed);
int COPT_CALL COPT_GetColIdx(copt_prob *prob, const char *name, int *index);
int COPT_CALL COPT_DelCols(copt_prob *prob, int count, const int *list);

/* Rows. */
int COPT_CALL COPT_AddRow(copt_prob *prob, int count, const int *columns, const double *values,
    char sense, double side, double other_side, const char *name);
int COPT_CALL COPT_AddRows(copt_prob *prob, int count, const int *starts, const int *counts,
    const int *columns, const double *values, const char *senses, const double *sides,
    const double *other_sides, const char *const *names);
int COPT_CALL COPT_GetRows(copt_prob *prob, int count, const int *list, int *starts, int *counts,
    int *columns, double *values, int room, int *needed);
int COPT_CALL COPT_SetRowLower(copt_prob *prob, int count, const int *list, const double *bounds);
int COPT_CALL COPT_SetRowUpper(copt_prob *prob, int count, const int *list, const double *bounds);
int COPT_CALL COPT_SetRowNames(copt_prob *prob, int count, const int *list,
    const char *const *names);
int COPT_CALL COPT_GetRowName(copt_prob *prob, int index, char *name, int room, int *needed);
int COPT_CALL COPT_GetRowIdx(copt_prob *prob, const char *name, int *index);
int COPT_CALL COPT_DelRows(copt_prob *prob, int count, const int *list);

/* Single coefficients. The column comes first. */
int COPT_CALL COPT_SetElem(copt_prob *prob, int column, int row, double value);
int COPT_CALL COPT_SetElems(copt_prob *prob, int count, const int *columns, const int *rows,
    const double *values);
int COPT_CALL COPT_GetElem(copt_prob *prob, int column, int row, double *value);

/* Lazy constraints and user cuts that are known before the solve. They are not among the rows. */
int COPT_CALL COPT_AddLazyConstr(copt_prob *prob, int count, const int *columns,
    const double *values, char sense, double side, double other_side, const char *name);
int COPT_CALL COPT_AddUserCut(copt_prob *prob, int count, const int *columns, const double *values,
    char sense, double side, double other_side, const char *name);
int COPT_CALL COPT_AddLazyConstrs(copt_prob *prob, int count, const int *starts, const int *counts,
    const int *columns, const double *values, const char *senses, const double *sides,
    const double *other_sides, const char *const *names);
int COPT_CALL COPT_AddUserCuts(copt_prob *prob, int count, const int *starts, const int *counts,
    const int *columns, const double *values, const char *senses, const double *sides,
    const double *other_sides, const char *const *names);

/* The objective. Each quadratic term is value * x[first] * x[second], with no factor of one
 * half. */
int COPT_CALL COPT_SetObjSense(copt_prob *prob, int direction);
int COPT_CALL COPT_SetObjConst(copt_prob *prob, double constant);
int COPT_CALL COPT_SetColObj(copt_prob *prob, int count, const int *list, const double *costs);
int COPT_CALL COPT_ReplaceColObj(copt_prob *prob, int count, const int *list, const double *costs);
int COPT_CALL COPT_SetQuadObj(copt_prob *prob, int count, const int *first, const int *second,
    const double *values);
int COPT_CALL COPT_GetQuadObj(copt_prob *prob, int *count, int *first, int *second, double *values);
int COPT_CALL COPT_DelQuadObj(copt_prob *prob);

/* Several objectives. */
int COPT_CALL COPT_MultiObjSetColObj(copt_prob *prob, int objective, int count, const int *list,
    const double *costs);
int COPT_CALL COPT_MultiObjGetColObj(copt_prob *prob, int objective, int count, const int *list,
    double *costs);
int COPT_CALL COPT_MultiObjDelColObj(copt_prob *prob, int objective);
int COPT_CALL COPT_MultiObjSetObjSense(copt_prob *prob, int objective, int direction);
int COPT_CALL COPT_MultiObjSetObjConst(copt_prob *prob, int objective, double constant);
int COPT_CALL COPT_MultiObjSetObjParam(copt_prob *prob, int objective, const char *name,
    double value);
int COPT_CALL COPT_MultiObjGetObjParam(copt_prob *prob, int objective, const char *name,
    double *value);
int COPT_CALL COPT_MultiObjResetObjParam(copt_prob *prob, int objective);

/* Quadratic constraints. */
int COPT_CALL COPT_AddQConstr(copt_prob *prob, int count, const int *columns, const double *values,
    int term_count, const int *first, const int *second, const double *term_values, char sense,
    double side, const char *name);
int COPT_CALL COPT_GetQConstr(copt_prob *prob, int index, int *first, int *second,
    double *term_values, int term_room, int *terms_needed, int *columns, double *values,
    char *sense, double *side, int room, int *needed);
int COPT_CALL COPT_SetQConstrSense(copt_prob *prob, int count, const int *list, const char *senses);
int COPT_CALL COPT_GetQConstrSense(copt_prob *prob, int count, const int *list, char *senses);
int COPT_CALL COPT_SetQConstrRhs(copt_prob *prob, int count, const int *list, const double *sides);
int COPT_CALL COPT_GetQConstrRhs(copt_prob *prob, int count, const int *list, double *sides);
int COPT_CALL COPT_SetQConstrNames(copt_prob *prob, int count, const int *list,
    const char *const *names);
int COPT_CALL COPT_GetQConstrName(copt_prob *prob, int index, char *name, int room, int *needed);
int COPT_CALL COPT_GetQConstrIdx(copt_prob *prob, const char *name, int *index);
int COPT_CALL COPT_DelQConstrs(copt_prob *prob, int count, const int *list);

/* Special ordered sets. */
int COPT_CALL COPT_AddSOSs(copt_prob *prob, int count, const int *types, const int *starts,
    const int *counts, const int *columns, const double *weights);
int COPT_CALL COPT_GetSOSs(copt_prob *prob, int count, const int *list, int *types, int *starts,
    int *counts, int *columns, double *weights, int room, int *needed);
int COPT_CALL COPT_DelSOSs(copt_prob *prob, int count, const int *list);

/* Indicators. */
int COPT_CALL COPT_AddIndicator(copt_prob *prob, int binary, int active_value, int count,
    const int *columns, const double *values, char sense, double side);
int COPT_CALL COPT_AddIndicators(copt_prob *prob, int count, const int *types, const int *binaries,
    const int *active_values, const int *starts, const int *counts, const int *columns,
    const double *values, const char *senses, const double *sides, const char *const *names);
int COPT_CALL COPT_GetIndicator(copt_prob *prob, int index, int *binary, int *active_value,
    int *count, int *columns, double *values, char *sense, double *side, int room, int *needed);
int COPT_CALL COPT_GetIndicators(copt_prob *prob, int count, const int *list, int *types,
    int *binaries, int *active_values, int *starts, int *counts, int *columns, double *values,
    char *senses, double *sides, int room, int *needed);
int COPT_CALL COPT_SetIndicatorNames(copt_prob *prob, int count, const int *list,
    const char *const *names);
int COPT_CALL COPT_GetIndicatorName(copt_prob *prob, int index, char *name, int room, int *needed);
int COPT_CALL COPT_GetIndicatorIdx(copt_prob *prob, const char *name, int *index);
int COPT_CALL COPT_DelIndicators(copt_prob *prob, int count, const int *list);

/* Cones list their heads first. An exponential cone has three columns. */
int COPT_CALL COPT_AddCones(copt_prob *prob, int count, const int *types, const int *starts,
    const int *counts, const int *columns);
int COPT_CALL COPT_GetCones(copt_prob *prob, int count, const int *list, int *types, int *starts,
    int *counts, int *columns, int room, int *needed);
int COPT_CALL COPT_DelCones(copt_prob *prob, int count, const int *list);
int COPT_CALL COPT_AddExpCones(copt_prob *prob, int count, const int *types, const int *columns);
int COPT_CALL COPT_GetExpCones(copt_prob *prob, int count, const int *list, int *types,
    int *columns, int room, int *needed);
int COPT_CALL COPT_DelExpCones(copt_prob *prob, int count, const int *list);

/* ---- Solving ---- */

/* Parameters. COPT_SearchParamAttr gives the kind of a name: 0 and 1 for a double and an int
 * parameter, 2 and 3 for such attributes, and -1 for none. */
int COPT_CALL COPT_SearchParamAttr(copt_prob *prob, const char *name, int *kind);
int COPT_CALL COPT_SetIntParam(copt_prob *prob, const char *name, int value);
int COPT_CALL COPT_SetDblParam(copt_prob *prob, const char *name, double value);
int COPT_CALL COPT_GetIntParam(copt_prob *prob, const char *name, int *value);
int COPT_CALL COPT_GetDblParam(copt_prob *prob, const char *name, double *value);
int COPT_CALL COPT_GetIntParamDef(copt_prob *prob, const char *name, int *value);
int COPT_CALL COPT_GetDblParamDef(copt_prob *prob, const char *name, double *value);
int COPT_CALL COPT_GetIntParamMin(copt_prob *prob, const char *name, int *value);
int COPT_CALL COPT_GetDblParamMin(copt_prob *prob, const char *name, double *value);
int COPT_CALL COPT_GetIntParamMax(copt_prob *prob, const char *name, int *value);
int COPT_CALL COPT_GetDblParamMax(copt_prob *prob, const char *name, double *value);
int COPT_CALL COPT_ResetParam(copt_prob *prob);
int COPT_CALL COPT_MultiObjSetIntParam(copt_prob *prob, int objective, const char *name, int value);
int COPT_CALL COPT_MultiObjSetDblParam(copt_prob *prob, int objective, const char *name,
    double value);
int COPT_CALL COPT_MultiObjGetIntParam(copt_prob *prob, int objective, const char *name,
    int *value);
int COPT_CALL COPT_MultiObjGetDblParam(copt_prob *prob, int objective, const char *name,
    double *value);
int COPT_CALL COPT_MultiObjResetParam(copt_prob *prob, int objective);

/* Where to start from. */
int COPT_CALL COPT_AddMipStart(copt_prob *prob, int count, const int *list, const double *values);
int COPT_CALL COPT_SetBasis(copt_prob *prob, const int *columns, const int *rows);
int COPT_CALL COPT_SetSlackBasis(copt_prob *prob);
int COPT_CALL COPT_SetLpSolution(copt_prob *prob, const double *values, const double *activities,
    const double *duals, const double *reduced_costs);

/* The log. */
int COPT_CALL COPT_SetLogFile(copt_prob *prob, const char *file);
int COPT_CALL COPT_SetLogCallback(copt_prob *prob,
    void (COPT_CALL *on_line)(char *line, void *user_data), void *user_data);

/* Jobs on the cluster. COPT_Interrupt may be called from any thread. */
int COPT_CALL COPT_Solve(copt_prob *prob);
int COPT_CALL COPT_SolveLp(copt_prob *prob);
int COPT_CALL COPT_ComputeIIS(copt_prob *prob);
int COPT_CALL COPT_Tune(copt_prob *prob);
int COPT_CALL COPT_LoadTuneParam(copt_prob *prob, int index);
int COPT_CALL COPT_FeasRelax(copt_prob *prob, const double *column_lower_penalties,
    const double *column_upper_penalties, const double *row_penalties,
    const double *row_upper_penalties);
int COPT_CALL COPT_Interrupt(copt_prob *prob);

/* Callbacks. The functions that take an event work only inside one. */
int COPT_CALL COPT_SetCallback(copt_prob *prob,
    int (COPT_CALL *callback)(copt_prob *prob, void *event, int context, void *user_data),
    int contexts, void *user_data);
int COPT_CALL COPT_GetCallbackInfo(void *event, const char *name, void *value);
int COPT_CALL COPT_AddCallbackSolution(void *event, const double *values, double *objective);
int COPT_CALL COPT_AddCallbackLazyConstr(void *event, int count, const int *columns,
    const double *values, char sense, double side);
int COPT_CALL COPT_AddCallbackUserCut(void *event, int count, const int *columns,
    const double *values, char sense, double side);
int COPT_CALL COPT_AddCallbackLazyConstrs(void *event, int count, const int *starts,
    const int *counts, const int *columns, const double *values, const char *senses,
    const double *sides);
int COPT_CALL COPT_AddCallbackUserCuts(void *event, int count, const int *starts, const int *counts,
    const int *columns, const double *values, const char *senses, const double *sides);

/* ---- Results ---- */

/* Attributes, and the figures of each column or constraint. */
int COPT_CALL COPT_GetIntAttr(copt_prob *prob, const char *name, int *value);
int COPT_CALL COPT_GetDblAttr(copt_prob *prob, const char *name, double *value);
int COPT_CALL COPT_MultiObjGetIntAttr(copt_prob *prob, int objective, const char *name, int *value);
int COPT_CALL COPT_MultiObjGetDblAttr(copt_prob *prob, int objective, const char *name,
    double *value);
int COPT_CALL COPT_GetColInfo(copt_prob *prob, const char *name, int count, const int *list,
    double *values);
int COPT_CALL COPT_GetRowInfo(copt_prob *prob, const char *name, int count, const int *list,
    double *values);
int COPT_CALL COPT_GetQConstrInfo(copt_prob *prob, const char *name, int count, const int *list,
    double *values);

/* Solutions. */
int COPT_CALL COPT_GetSolution(copt_prob *prob, double *values);
int COPT_CALL COPT_GetLpSolution(copt_prob *prob, double *values, double *activities, double *duals,
    double *reduced_costs);
int COPT_CALL COPT_GetPoolSolution(copt_prob *prob, int solution, int count, const int *list,
    double *values);
int COPT_CALL COPT_GetPoolObjVal(copt_prob *prob, int solution, double *value);
int COPT_CALL COPT_MultiObjGetPoolObjVal(copt_prob *prob, int objective, int solution,
    double *value);

/* The basis. */
int COPT_CALL COPT_GetBasis(copt_prob *prob, int *columns, int *rows);
int COPT_CALL COPT_GetColBasis(copt_prob *prob, int count, const int *list, int *statuses);
int COPT_CALL COPT_GetRowBasis(copt_prob *prob, int count, const int *list, int *statuses);

/* 1 for each member of the IIS, and 0 for the rest. */
int COPT_CALL COPT_GetColLowerIIS(copt_prob *prob, int count, const int *list, int *flags);
int COPT_CALL COPT_GetColUpperIIS(copt_prob *prob, int count, const int *list, int *flags);
int COPT_CALL COPT_GetRowLowerIIS(copt_prob *prob, int count, const int *list, int *flags);
int COPT_CALL COPT_GetRowUpperIIS(copt_prob *prob, int count, const int *list, int *flags);
int COPT_CALL COPT_GetSOSIIS(copt_prob *prob, int count, const int *list, int *flags);
int COPT_CALL COPT_GetIndicatorIIS(copt_prob *prob, int count, const int *list, int *flags);

/* ---- Files ---- */

/* They lie on the program's machine, though a server parses and writes them. */
int COPT_CALL COPT_ReadMps(copt_prob *prob, const char *file);
int COPT_CALL COPT_ReadLp(copt_prob *prob, const char *file);
int COPT_CALL COPT_ReadBin(copt_prob *prob, const char *file);
int COPT_CALL COPT_ReadCbf(copt_prob *prob, const char *file);
int COPT_CALL COPT_ReadSDPA(copt_prob *prob, const char *file);
int COPT_CALL COPT_ReadSol(copt_prob *prob, const char *file);
int COPT_CALL COPT_ReadBasis(copt_prob *prob, const char *file);
int COPT_CALL COPT_ReadMst(copt_prob *prob, const char *file);
int COPT_CALL COPT_ReadParam(copt_prob *prob, const char *file);
int COPT_CALL COPT_WriteMps(copt_prob *prob, const char *file);
int COPT_CALL COPT_WriteLp(copt_prob *prob, const char *file);
int COPT_CALL COPT_WriteBin(copt_prob *prob, const char *file);
int COPT_CALL COPT_WriteCbf(copt_prob *prob, const char *file);
int COPT_CALL COPT_WriteSol(copt_prob *prob, const char *file);
int COPT_CALL COPT_WriteBasis(copt_prob *prob, const char *file);
int COPT_CALL COPT_WriteMst(copt_prob *prob, const char *file);
int COPT_CALL COPT_WriteParam(copt_prob *prob, const char *file);
int COPT_CALL COPT_WriteIIS(copt_prob *prob, const char *file);
int COPT_CALL COPT_WriteRelax(copt_prob *prob, const char *file);
int COPT_CALL COPT_WritePoolSol(copt_prob *prob, int index, const char *file);
int COPT_CALL COPT_WriteTuneParam(copt_prob *prob, int index, const char *file);
int COPT_CALL COPT_ReadParamStr(copt_prob *prob, const char *text);
int COPT_CALL COPT_WriteParamStr(copt_prob *prob, char *text, int room, int *needed);
int COPT_CALL COPT_WriteMpsStr(copt_prob *prob, char *text, int room, int *needed);

/* ---- Functions that refuse ---- */

/*
 * The library exports these so that every program links and loads. Each returns an error, and
 * COPT_GetRetcodeMsg names the function.
 */

/* Semidefinite models. */
int COPT_CALL COPT_AddLMIConstr(copt_prob *, int, int, const int *, const int *, int, const char *);
int COPT_CALL COPT_AddPSDCol(copt_prob *, int, const char *);
int COPT_CALL COPT_AddPSDCols(copt_prob *, int, const int *, const char *const *);
int COPT_CALL COPT_AddPSDConstr(copt_prob *, int, const int *, const double *, int, const int *,
    const int *, char, double, double, const char *);
int COPT_CALL COPT_AddSymMat(copt_prob *, int, int, const int *, const int *, const double *);
int COPT_CALL COPT_DelLMIConstrs(copt_prob *, int, const int *);
int COPT_CALL COPT_DelPSDCols(copt_prob *, int, const int *);
int COPT_CALL COPT_DelPSDConstrs(copt_prob *, int, const int *);
int COPT_CALL COPT_DelPSDObj(copt_prob *);
int COPT_CALL COPT_GetLMIConstr(copt_prob *, int, int *, int *, int *, int *, int *, int, int *);
int COPT_CALL COPT_GetLMIConstrIdx(copt_prob *, const char *, int *);
int COPT_CALL COPT_GetLMIConstrInfo(copt_prob *, const char *, int, double *);
int COPT_CALL COPT_GetLMIConstrName(copt_prob *, int, char *, int, int *);
int COPT_CALL COPT_GetLMIConstrRhs(copt_prob *, int, const int *, int *);
int COPT_CALL COPT_GetLMIElem(copt_prob *, int, int, int *);
int COPT_CALL COPT_GetPSDColIdx(copt_prob *, const char *, int *);
int COPT_CALL COPT_GetPSDColInfo(copt_prob *, const char *, int, double *);
int COPT_CALL COPT_GetPSDColName(copt_prob *, int, char *, int, int *);
int COPT_CALL COPT_GetPSDCols(copt_prob *, int, const int *, int *, int *);
int COPT_CALL COPT_GetPSDConstr(copt_prob *, int, int *, int *, int, int *, int *, double *,
    double *, double *, int, int *);
int COPT_CALL COPT_GetPSDConstrIdx(copt_prob *, const char *, int *);
int COPT_CALL COPT_GetPSDConstrInfo(copt_prob *, const char *, int, const int *, double *);
int COPT_CALL COPT_GetPSDConstrName(copt_prob *, int, char *, int, int *);
int COPT_CALL COPT_GetPSDElem(copt_prob *, int, int, int *);
int COPT_CALL COPT_GetPSDObj(copt_prob *, int, int *);
int COPT_CALL COPT_GetPSDSolution(copt_prob *, double *, double *, double *, double *);
int COPT_CALL COPT_GetSymMat(copt_prob *, int, int *, int *, int *, int *, double *);
int COPT_CALL COPT_ReplacePSDObj(copt_prob *, int, const int *, const int *);
int COPT_CALL COPT_SetLMIConstrNames(copt_prob *, int, const int *, const char *const *);
int COPT_CALL COPT_SetLMIConstrRhs(copt_prob *, int, const int *, const int *);
int COPT_CALL COPT_SetLMIElem(copt_prob *, int, int, int);
int COPT_CALL COPT_SetPSDColNames(copt_prob *, int, const int *, const char *const *);
int COPT_CALL COPT_SetPSDConstrLower(copt_prob *, int, const int *, const double *);
int COPT_CALL COPT_SetPSDConstrNames(copt_prob *, int, const int *, const char *const *);
int COPT_CALL COPT_SetPSDConstrUpper(copt_prob *, int, const int *, const double *);
int COPT_CALL COPT_SetPSDElem(copt_prob *, int, int, int);
int COPT_CALL COPT_SetPSDObj(copt_prob *, int, int);

/* Nonlinear models. */
int COPT_CALL COPT_AddNLConstr(copt_prob *, int, int, const int *, const double *, int, const int *,
    const double *, char, double, double, const char *);
int COPT_CALL COPT_AddNLConstrs(copt_prob *, int, const int *, const int *, const int *,
    const int *, const int *, const double *, const int *, const int *, const int *, const double *,
    const char *, const double *, const double *, const char *const *);
int COPT_CALL COPT_DelNLConstrs(copt_prob *, int, const int *);
int COPT_CALL COPT_DelNLObj(copt_prob *);
int COPT_CALL COPT_GetNLConstr(copt_prob *, int, int *, double *, int, int, int *, int *, int *,
    double *, double *, double *, int, int *);
int COPT_CALL COPT_GetNLConstrIdx(copt_prob *, const char *, int *);
int COPT_CALL COPT_GetNLConstrInfo(copt_prob *, const char *, int, const int *, double *);
int COPT_CALL COPT_GetNLConstrName(copt_prob *, int, char *, int, int *);
int COPT_CALL COPT_GetNLObj(copt_prob *, int *, int *, int *, double *);
int COPT_CALL COPT_SetNLConstrLower(copt_prob *, int, const int *, const double *);
int COPT_CALL COPT_SetNLConstrNames(copt_prob *, int, const int *, const char *const *);
int COPT_CALL COPT_SetNLConstrUpper(copt_prob *, int, const int *, const double *);
int COPT_CALL COPT_SetNLObj(copt_prob *, int, int, const int *, const double *);
int COPT_CALL COPT_SetNLPrimalStart(copt_prob *, int, const int *, const double *);
int COPT_CALL COPT_WriteNL(copt_prob *, const char *);

/* Affine cones, and problems in conic form. */
int COPT_CALL COPT_AddAffineCone(copt_prob *, int, int, int, const double *, const int *,
    const int *, const int *, const int *, const int *, const int *, const int *, const double *,
    const double *, const char *);
int COPT_CALL COPT_DelAffineCones(copt_prob *, int, const int *);
int COPT_CALL COPT_GetAffineCone(copt_prob *, int, int *, int *, int *, double *, int *, int *,
    int *, int *, int, int *, int *, int *, int *, double *, double *, int, int *);
int COPT_CALL COPT_GetAffineConeIdx(copt_prob *, const char *, int *);
int COPT_CALL COPT_GetAffineConeName(copt_prob *, int, char *, int, int *);
int COPT_CALL COPT_LoadConeProb(copt_prob *, int, int, int, int, int, int, int, int, int, int, int,
    int, int, int, double, const double *, const int *, const int *, const double *, const int *,
    const int *, const int *, const double *, const double *, const double *, const double *,
    const int *, const int *, const int *, const int *, const double *, const double *, const int *,
    const char *, const char *const *, const char *const *, const char *const *, int *);
int COPT_CALL COPT_SetAffineConeNames(copt_prob *, int, const int *, const char *const *);

/* The processors of the program's machine, which solves nothing. */
int COPT_CALL COPT_BindNumaCpu(copt_env *, int);
int COPT_CALL COPT_BindNumaMem(copt_env *, int);
int COPT_CALL COPT_GetCpuAffinity(copt_env *, int *, int, int *);
int COPT_CALL COPT_GetNumaNodeCount(copt_env *, int *);
int COPT_CALL COPT_SetCpuAffinity(copt_env *, const char *);

/* Others. */
int COPT_CALL COPT_GetBasisHead(copt_prob *, int *);
int COPT_CALL COPT_ReadBlob(copt_prob *, void *, COPT_INT64);
int COPT_CALL COPT_ReadJsonSol(copt_prob *, const char *);
int COPT_CALL COPT_ReadOrd(copt_prob *, const char *);
int COPT_CALL COPT_ReadTune(copt_prob *, const char *);
int COPT_CALL COPT_SetColBranchFactors(copt_prob *, int, const int *, const double *);
int COPT_CALL COPT_WriteBlob(copt_prob *, int, void **, COPT_INT64 *);
int COPT_CALL COPT_WriteJsonSol(copt_prob *, const char *);
int COPT_CALL COPT_WriteOrd(copt_prob *, const char *);

#ifdef __cplusplus
}
#endif

#endif
