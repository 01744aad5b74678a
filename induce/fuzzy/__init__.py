"""Fuzzy rules and control, written in the Fuzzy Control Language of IEC 61131-7.

>>> thermostat = Controller(load_fcl("examples/thermostat.fcl"))
>>> thermostat(error=0, rate=0)
{'power': 0.0}
"""

from induce.fuzzy.controller import Controller
from induce.fuzzy.reader import load_fcl, parse_fcl

__all__ = ["Controller", "load_fcl", "parse_fcl"]
