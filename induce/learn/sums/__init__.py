"""One learner of a sum of short terms, for scorecards and for numbers. docs/sums.md describes the method."""
