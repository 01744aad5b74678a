"""The pruned tree and list, which aim at new cases. docs/learner.md explains the search."""
