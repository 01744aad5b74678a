(* Is it a morning for tennis?
   The fourteen Saturday mornings of J. R. Quinlan, "Induction of decision trees",
   Machine Learning 1 (1986). The paper calls the classes P and N. *)

play, outlook,  temperature, humidity, windy

no,   sunny,    hot,         high,     false
no,   sunny,    hot,         high,     true
yes,  overcast, hot,         high,     false
yes,  rain,     mild,        high,     false
yes,  rain,     cool,        normal,   false
no,   rain,     cool,        normal,   true
yes,  overcast, cool,        normal,   true
no,   sunny,    mild,        high,     false
yes,  sunny,    cool,        normal,   false
yes,  rain,     mild,        normal,   false
yes,  sunny,    mild,        normal,   true
yes,  overcast, mild,        high,     true
yes,  overcast, hot,         normal,   false
no,   rain,     mild,        high,     true
