"""The SQL of samples, queues, blinding and packets."""
