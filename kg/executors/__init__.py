"""Runs tasks in the current process, in worker processes, or on a Dask cluster."""
