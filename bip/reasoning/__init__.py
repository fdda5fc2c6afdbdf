"""From a story and a question to an answer. One file a method."""
