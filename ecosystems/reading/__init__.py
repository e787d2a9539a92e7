"""The parts from which the reader of any report format is built."""
