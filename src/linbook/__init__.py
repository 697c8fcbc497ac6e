"""The library behind *Linear Models from First Principles*."""

from linbook import datasets, tables
from linbook._language import set_language
from linbook.diagnosis import diagnose
from linbook.estimators._warnings import RankWarning, SeparationWarning
from linbook.estimators.bayes import BayesianRegression
from linbook.estimators.ftrl import FTRL
from linbook.estimators.glm import GLM
from linbook.estimators.kernels import KernelLogisticRegression, KernelRidge
from linbook.estimators.lasso import ElasticNet, Lasso
from linbook.estimators.lda import LDA
from linbook.estimators.least_squares import LeastSquares
from linbook.estimators.logistic import LogisticRegression, SoftmaxRegression
from linbook.estimators.multiclass import ECOC, OneVsOne, OneVsRest
from linbook.estimators.perceptron import Perceptron
from linbook.estimators.ridge import Ridge
from linbook.estimators.svm import LinearSVM

__all__ = [
    "ECOC",
    "FTRL",
    "GLM",
    "LDA",
    "BayesianRegression",
    "ElasticNet",
    "KernelLogisticRegression",
    "KernelRidge",
    "Lasso",
    "LeastSquares",
    "LinearSVM",
    "LogisticRegression",
    "OneVsOne",
    "OneVsRest",
    "Perceptron",
    "RankWarning",
    "Ridge",
    "SeparationWarning",
    "SoftmaxRegression",
    "datasets",
    "diagnose",
    "set_language",
    "tables",
]
