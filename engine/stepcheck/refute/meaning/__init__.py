"""What written terms mean: their values at a point, with one module for each part of the language."""

from stepcheck.refute.meaning import algebra, calculus, independence, logic, probability, quantifiers, variables
from stepcheck.refute.meaning.evaluator import Evaluator

__all__ = ["Evaluator", "algebra", "calculus", "independence", "logic", "probability", "quantifiers", "variables"]
