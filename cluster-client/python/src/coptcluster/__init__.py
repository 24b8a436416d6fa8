"""Solve optimisation models on a compute cluster: `import coptcluster as cp`, as for coptpy.

Importing this package connects to nothing. Only an `Envr` takes a token.
"""

from coptcluster import _refusals
from coptcluster._api.arrays import (
    AffineConeArray,
    ColumnArray,
    ConeArray,
    ConstrArray,
    ConstrBuilderArray,
    ExpConeArray,
    GenConstrArray,
    GenConstrBuilderArray,
    QConstrArray,
    QConstrBuilderArray,
    SOSArray,
    VarArray,
)
from coptcluster._api.batch import BatchQueue, BatchStatus
from coptcluster._api.builders import (
    AffineConeBuilder,
    AffineConeBuilderArray,
    ConeBuilder,
    ConeBuilderArray,
    ExpConeBuilder,
    ExpConeBuilderArray,
    GenConstrX,
    SOSBuilder,
    SOSBuilderArray,
)
from coptcluster._api.callback import CallbackBase
from coptcluster._api.column import Column
from coptcluster._api.envr import Envr, EnvrConfig
from coptcluster._api.files import ProbBuffer
from coptcluster._api.model import Model, ParamSetting
from coptcluster._batch.explanation import BatchExplanation
from coptcluster._constants import COPT, AttrEnum, CBInfoEnum, GetCoptVersion, InfoEnum, ParamEnum
from coptcluster._errors import (
    ClusterUnavailableError,
    CoptError,
    NoResultError,
    SessionClosedError,
    UnsupportedFeatureError,
)
from coptcluster._matrix import public as _matrices
from coptcluster._matrix.public import *  # noqa: F403
from coptcluster._modelling.bounded import Constraint
from coptcluster._modelling.comparisons import ConstrBuilder, GenConstrBuilder, QConstrBuilder
from coptcluster._modelling.expressions import LinExpr, QuadExpr, Var, quicksum
from coptcluster._modelling.keyed import multidict, tupledict, tuplelist
from coptcluster._modelling.side import SOS, AffineCone, Cone, ExpCone, GenConstr, QConstraint
from coptcluster._solving.callbacks import LogCallback

__version__ = "0.1.0"

ExprBuilder = LinExpr
GetLibVersion = GetCoptVersion

_refusals.add_refusals(AffineConeBuilder, Constraint, Envr, Model)
globals().update(_refusals.refused_classes())

__all__ = [
    "COPT",
    "SOS",
    "AffineCone",
    "AffineConeArray",
    "AffineConeBuilder",
    "AffineConeBuilderArray",
    "AttrEnum",
    "BatchExplanation",
    "BatchQueue",
    "BatchStatus",
    "CBInfoEnum",
    "CallbackBase",
    "ClusterUnavailableError",
    "Column",
    "ColumnArray",
    "Cone",
    "ConeArray",
    "ConeBuilder",
    "ConeBuilderArray",
    "ConstrArray",
    "ConstrBuilder",
    "ConstrBuilderArray",
    "Constraint",
    "CoptError",
    "Envr",
    "EnvrConfig",
    "ExpCone",
    "ExpConeArray",
    "ExpConeBuilder",
    "ExpConeBuilderArray",
    "ExprBuilder",
    "GenConstr",
    "GenConstrArray",
    "GenConstrBuilder",
    "GenConstrBuilderArray",
    "GenConstrX",
    "GetCoptVersion",
    "GetLibVersion",
    "InfoEnum",
    "LinExpr",
    "LogCallback",
    "Model",
    "NoResultError",
    "ParamEnum",
    "ParamSetting",
    "ProbBuffer",
    "QConstrArray",
    "QConstrBuilder",
    "QConstrBuilderArray",
    "QConstraint",
    "QuadExpr",
    "SOSArray",
    "SOSBuilder",
    "SOSBuilderArray",
    "SessionClosedError",
    "UnsupportedFeatureError",
    "Var",
    "VarArray",
    "multidict",
    "quicksum",
    "tupledict",
    "tuplelist",
]
__all__ += _matrices.__all__
__all__ += _refusals.reasons("module")
