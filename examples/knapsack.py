"""What to pack? One bit for each item: induce ga run examples/knapsack.py --bits 20"""

CAPACITY = 9000

# Name, grams and worth.
ITEMS = [
    ("tent", 2400, 90),
    ("sleeping bag", 1100, 85),
    ("mat", 520, 40),
    ("stove", 430, 45),
    ("fuel", 380, 42),
    ("pot", 310, 25),
    ("water", 2000, 95),
    ("food", 1800, 88),
    ("raincoat", 390, 55),
    ("fleece", 460, 38),
    ("torch", 90, 30),
    ("map", 60, 50),
    ("first aid", 240, 48),
    ("camera", 780, 28),
    ("binoculars", 620, 15),
    ("novel", 330, 9),
    ("chair", 950, 14),
    ("knife", 110, 22),
    ("towel", 270, 11),
    ("battery", 350, 24),
]


def fitness(bits):
    packed = [item for item, bit in zip(ITEMS, bits, strict=True) if bit]
    excess = sum(grams for _, grams, _ in packed) - CAPACITY
    # An overweight pack scores below any other, and lower the heavier it is, which shows the search the way back.
    return -excess if excess > 0 else sum(worth for _, _, worth in packed)
