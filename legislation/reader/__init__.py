"""Converts files to identified acts: finds the files, splits gazette issues, and determines each act's identity."""
