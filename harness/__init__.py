"""Servers, clients and tables that both the tests and the benchmarks drive the app with."""
