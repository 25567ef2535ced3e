"""Whole deliverables: the lesson page, worksheets and quizzes."""
