"""The textbook learners, which reproduce their examples or serve as baselines."""
