"""Write correlation tables and evaluation results as CSV, XLSX and HTML."""
