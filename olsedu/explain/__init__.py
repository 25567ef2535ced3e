"""Results to traces, summaries and sentences."""
