"""The algorithms that an AI can learn with: one class each."""
