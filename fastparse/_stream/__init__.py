"""Drives the scanners chunk by chunk, and turns what they settle into events."""
