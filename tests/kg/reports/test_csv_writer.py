from kg.reports.csv_writer import format_csv


def test_escapes_formula_strings():
    assert format_csv(["a", "b"], [["=1+1", -1]]) == "a,b\n'=1+1,-1\n"
