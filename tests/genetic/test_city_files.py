import json

import numpy as np
import pytest

from induce.genetic.city_files import read_cities
from induce.genetic.tsplib import read_problem
from induce.tables.options import ReadOptions

POINTS = "TYPE: TSP\nDIMENSION: 2\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 0 2.5\n"
PUBLISHED = {
    "a280": 2579,
    "bays29": 2020,
    "berlin52": 7542,
    "gr96": 55209,
    "gr666": 294358,
    "kroA100": 21282,
    "pcb442": 50778,
    "pr1002": 259045,
    "pr2392": 378032,
    "tsp225": 3916,
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_published_tours_measure_their_published_length(induce, shared, name):
    stem = shared / "tsplib" / name
    result = induce("ga", "tsp", f"{stem}.tsp", "--measure", f"{stem}.opt.tour", "--json")
    assert json.loads(result.stdout)["length"] == PUBLISHED[name]


@pytest.mark.parametrize(
    ("layout", "weights"),
    [
        ("UPPER_ROW", "1 2 3 4 5 6"),
        ("LOWER_COL", "1 2 3\n4 5 6"),
        ("LOWER_ROW", "1 2 4 3 5 6"),
        ("UPPER_COL", "1 2 4 3 5 6"),
        ("UPPER_DIAG_ROW", "0 1 2 3 0 4 5 0 6 0"),
        ("LOWER_DIAG_COL", "0 1 2 3 0 4 5 0 6 0"),
        ("LOWER_DIAG_ROW", "0 1 0 2 4 0 3 5 6 0"),
        ("UPPER_DIAG_COL", "0 1 0 2 4 0 3 5 6 0"),
    ],
)
def test_triangles(layout, weights):
    text = f"DIMENSION: 4\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {layout}\nEDGE_WEIGHT_SECTION\n{weights}"
    assert np.array_equal(read_problem(text, "").costs, [[0, 1, 2, 3], [1, 0, 4, 5], [2, 4, 0, 6], [3, 5, 6, 0]])


@pytest.mark.parametrize(
    ("text", "tour", "length"),
    [
        ("a,b,c\n0,1,9\n9,0,1\n1,9,0\n", "a b c", 3),
        ("a,b,c\n0,9,1\n1,0,9\n9,1,0\n", "a c b", 3),
        (",a,b,c\nC,1,9,0\na,0,1,9\nb,9,0,1\n", "a b c", 3),
        (";a;b;c\r\na;-;1,5;2\r\nb;;-;4\r\nc;;;-\r\n", "a b c", 7.5),
        ("a,b,c\n0,,5\n5,0,inf\n,5,0\n", "a c b", 15),
        ("X,Y,Z\n0,1,9\n9,0,1\n1,9,0\n", "X Y Z", 3),
        (",X,Y,Z\nX,-,1,9\nY,9,-,1\nZ,1,9,-\n", "X Y Z", 3),
        ("x,y\n0,0\n3,4\n3,0\n0,4\n", "1 3 2 4", 14),
        ("x,y\n0,0\n3,0\n", "1 2", 6),
        ("id,Name,X,Y\n7,a,0,0\n8,b,3,4\n9,c,3,0\n", "a b c", 12),
        ("place,lon,lat\npole,0,90\nequator,77,0\n", "pole equator", pytest.approx(20015.1, abs=0.1)),
        ("\ufeff" + POINTS.replace("\n", "\r\n"), "1 2", 6),
    ],
)
def test_layouts(induce, text, tour, length):
    result = json.loads(induce("ga", "tsp", "-", "--json", input=text).stdout)
    assert (" ".join(map(str, result["tour"])), result["length"]) == (tour, length)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b,c\n0,1,2\n1,0,far\n2,3,0\n", 'line 3: the cost "far" under "c" is not a number'),
        (",a,b\na,0,1\nz,1,0\n", 'line 3: "z" is not in the header'),
        ("a,b\n1,2\n3,4\n5,6\n", "one row for each city"),
        ("x,y\n0,0\n1,\n2,2\n", 'line 3: "y" must be a number'),
        ("lat,lon\n0,0\n139,35\n2,2\n", "from -90 to 90"),
        ("x,y\n0,0\n1e300,1\n2,2\n", "over the limit"),
        ("x,y\n0,0\n", "from 2 to 10,000 cities"),
        (POINTS.replace(": 2", ": 999999999"), "from 2 to 10,000 cities"),
        (POINTS.replace(": 2", ": 3"), "holds 6 numbers, but DIMENSION calls for 9"),
        (POINTS.replace("2.5", "2,5"), 'line 6: "2,5" is not a number'),
        (POINTS.replace("2 0", "1 0"), "each node from 1 to 2 once"),
        (POINTS.replace("TSP", "CVRP"), 'line 1: TYPE "CVRP" is not supported'),
    ],
)
def test_faults(induce, text, message):
    assert message in induce("ga", "tsp", "-", input=text, status=2).stderr


@pytest.mark.parametrize("text", ["a,b,c\n0,1,5\n2,0,5\n5,5,0\n", ",a,b,c\na,0,1,north\nb,2,0,south\n"])
def test_ignore_leaves_out_a_city_or_a_column_of_notes(induce, text):
    assert induce("ga", "tsp", "-", "--ignore", "c", input=text).stdout.endswith("length 3\na\nb\n")


def test_no_route_is_no_result(induce):
    result = induce("ga", "tsp", "-", input="a,b,c\n0,1,\n1,0,1\n,1,0\n", status=1)
    assert not result.stdout
    assert "from c to a" in result.stderr


@pytest.mark.parametrize(
    "text",
    [
        "A,B,C,D\n,1,2,4\n,,3,5\n,,,6\n,,,\n",
        "A,B,C,D\n,,,\n1,,,\n2,3,,\n4,5,6,\n",
        "1,2,3,4\n,,,\n1,,,\n2,3,,\n4,5,6,\n",
        ",A,B,C,D\nA,,1,2,4\nB,1,,3,5\n,,,,\nC,2,3,,6\nD,4,5,6,\n",
        "zip,10,80,20,50\n10,0,1,2,4\n80,1,0,3,5\n20,2,3,0,6\n50,4,5,6,0\n",
        '"x, km","y, km",note\n0,0,depot\n3,0,\n,,\n3,4,\n0,4,\n',
    ],
)
def test_tables_as_people_lay_them_out(induce, text):
    result = json.loads(induce("ga", "tsp", "-", "--json", input=text).stdout)
    assert (len(result["tour"]), result["length"]) == (4, 14)


def test_cities_across_the_date_line_are_drawn_side_by_side(file):
    cities = read_cities(file("t.csv", "city,lat,lon\nSuva,-18,178\nApia,-14,-172\nNoumea,-22,166\n"), ReadOptions())
    assert cities.places[:, 0].tolist() == [178, 188, 166]
