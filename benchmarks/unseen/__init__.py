"""Games written as a new user would: with bare arrays, and nothing to help the learner."""
