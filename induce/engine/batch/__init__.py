"""Scoring many cases at once, with numpy.

It reads columns, does arithmetic and finds which rules hold. It asks no questions and weighs no candidates: rows that
stand alike are grouped, and the reference engine settles one row of each group.
"""
