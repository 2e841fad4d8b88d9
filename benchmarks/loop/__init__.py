"""Three rounds of predicting, reviewing and retraining."""
