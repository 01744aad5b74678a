(* Does a company's profit go up or down?
   The ten examples are those of the INDUCE manual (MicroExpert Systems, 1986). *)

profit, age,     competition, type

down,   old,     no,          software
down,   midlife, yes,         software
up,     midlife, no,          hardware
down,   old,     no,          hardware
up,     new,     no,          hardware
up,     new,     no,          software
up,     midlife, no,          software
up,     new,     yes,         software
down,   midlife, yes,         hardware
down,   old,     yes,         software
