; Choosing among the candidates for an attribute.

(deffunction learn (?attribute ?value)
  (if (eq ?value unsure) then (assert (vague (attribute ?attribute))))
  (assert (known ?attribute ?value)))

(deffunction is-vague (?attributes)
  (any-factp ((?v vague)) (member$ ?v:attribute ?attributes)))

(deffunction earliest (?candidates)
  (bind ?earliest FALSE)
  (progn$ (?candidate ?candidates)
    (if (or (not ?earliest) (< (fact-slot-value ?candidate position) (fact-slot-value ?earliest position)))
      then (bind ?earliest ?candidate)))
  ?earliest)

; Those that may be the first to hold: all up to the ?holding one, or all of them if that is FALSE.
(deffunction contenders (?attribute ?holding)
  (find-all-facts ((?c candidate))
    (and (eq ?c:attribute ?attribute) (or (not ?holding) (<= ?c:position (fact-slot-value ?holding position))))))

; How many of the candidates have the same in a slot as ?one has.
(deffunction count-alike (?candidates ?one ?slot)
  (bind ?count 0)
  (progn$ (?candidate ?candidates)
    (if (eq (fact-slot-value ?candidate ?slot) (fact-slot-value ?one ?slot)) then (bind ?count (+ ?count 1))))
  ?count)

; What all the candidates have in a slot, or nil if they differ.
(deffunction shared (?candidates ?slot)
  (bind ?one (nth$ 1 ?candidates))
  (if (= (count-alike ?candidates ?one ?slot) (length$ ?candidates)) then (fact-slot-value ?one ?slot) else nil))

(deffunction predict (?holding ?contenders ?tested)
  (if (eq (fact-slot-value ?holding value) nil) then (return))
  ; With more knowledge of what is vague, induce might find that an earlier rule holds.
  (bind ?is-sure-of-rule (or (= (length$ ?contenders) 1) (not (is-vague ?tested))))
  (assert (predicted (attribute (fact-slot-value ?holding attribute))
                     (value (fact-slot-value ?holding value))
                     (rule (if ?is-sure-of-rule then (fact-slot-value ?holding rule) else nil))
                     (confidence (shared ?contenders confidence))
                     (risk (shared ?contenders risk)))))

; induce tries every way to fill in the unknowns, and may find that all lead to one value. They cannot, if the first
; contender could hold or fail and no other gives its value.
(deffunction is-surely-open (?contenders ?tested)
  (bind ?first (earliest ?contenders))
  (and (not (is-vague ?tested))
       (fact-slot-value ?first either-way)
       (= (count-alike ?contenders ?first seen-as) 1)
       (not (any-factp ((?c candidate)) (and (member$ ?c ?contenders) (eq ?c:seen-as unsure))))))

; The first rule that holds wins, unless an undecided rule before it concludes something else.
; ?tested is all that the attribute's rules test.
(deffunction decide (?attribute ?is-goal ?if-all-fail $?tested)
  (bind ?holding (earliest (find-all-facts ((?c candidate)) (and (eq ?c:attribute ?attribute) ?c:holds))))
  (bind ?contenders (contenders ?attribute ?holding))
  (if (= (length$ ?contenders) 0) then (return (learn ?attribute ?if-all-fail)))
  (if (and ?holding (neq (shared ?contenders conclusion) nil)) then
    (if ?is-goal then (predict ?holding ?contenders ?tested))
    (return (learn ?attribute (fact-slot-value ?holding seen-as))))
  (assert (vague (attribute ?attribute)))
  (learn ?attribute (if (is-surely-open ?contenders ?tested) then unknown else unsure)))
