"""Versions of exercises as quizzes for a learning management system, one module a format.

No format can grade algebra, so an exercise without parts becomes an essay with a model answer.
"""
