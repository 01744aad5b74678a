"""The thermostat brings a simulated room to its target. Run it with: python examples/thermostat_room.py"""

from pathlib import Path

from induce.fuzzy import Controller, load_fcl

TARGET, OUTSIDE = 21.0, 12.0
HEATING = 0.01  # degrees a minute, for each unit of power
LEAK = 0.003  # the share of the difference from outside that is lost each minute

thermostat = Controller(load_fcl(Path(__file__).with_name("thermostat.fcl")))
temperature, rate = 15.0, 0.0

print("minute  temperature  power")
for minute in range(61):
    power = thermostat(error=TARGET - temperature, rate=rate)["power"]
    if minute % 5 == 0:
        print(f"{minute:6}  {temperature:11.2f}  {power:5.1f}")
    rate = HEATING * power - LEAK * (temperature - OUTSIDE)
    temperature += rate
