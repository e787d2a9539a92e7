import unittest

from fieldlog import qc
from fieldlog.parser import BadFile, Reading, parse

HEAD = "station,time,temp,wind,rain\n"


class ParserTest(unittest.TestCase):
    def one(self, row, preamble=""):
        (reading,) = parse(preamble + HEAD + row)
        return reading

    def test_plain_row(self):
        self.assertEqual(self.one("alp1,2024-03-15T06:00,1.5,3,0.2"),
                         ("ALP1", "2024-03-15T06:00:00+00:00", 1.5, 3, 0.2))

    def test_offset_becomes_utc(self):
        self.assertEqual(self.one("A,2024-03-04T01:00+02:00,1,1,1").time, "2024-03-03T23:00:00+00:00")

    def test_imperial_header(self):
        reading = self.one("A,2024-03-15T06:00,50,10,1", "# temp: F\n# wind: kt\n")
        self.assertEqual((reading.temp, reading.wind), (10, 5.14))

    def test_missing_markers(self):
        self.assertEqual(self.one("A,2024-03-15T06:00,NA,-9999,")[2:], (None, None, None))

    def test_text_in_a_number_column(self):
        with self.assertRaisesRegex(BadFile, "row 1"):
            self.one("A,2024-03-15T06:00,warm,1,1")


class LimitsTest(unittest.TestCase):
    def test_limits_are_inclusive(self):
        self.assertEqual(qc.problems(Reading("A", "", 60, 0, 400)), [])

    def test_names_each_field(self):
        self.assertEqual(qc.problems(Reading("A", "", 61, -1, 1)), ["temp", "wind"])
