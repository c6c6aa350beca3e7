"""Benchmarks, run by `make bench`.

A benchmark is a module listed in __main__.py. It has PROGRAMS, the files under the build directory that it runs, and
tables(repeats), which measures and yields its results.
"""
