(* Age as a number, and a don't-care. The examples are those of the INDUCE manual
   (MicroExpert Systems, 1986); the second and the seventh contradict each other. *)

profit, age:number, competition, type

down,   5.0,        no,          software
down,   2.5,        *,           software
up,     2.5,        no,          hardware
down,   5,          no,          hardware
up,     1,          no,          hardware
up,     1,          no,          software
up,     2.5,        no,          software
up,     1,          yes,         software
down,   2,          yes,         hardware
down,   5,          yes,         software
