"""The fixed part of every exported CLIPS program."""

RUNTIME = """\
; Rules exported by induce. For each case:
;
;   (reset)
;   (assert (given (attribute "age") (value "old")))   ; one fact for each value that is known
;   (run)
;
; A predicted fact then holds the conclusion. There is none unless the conclusion is certain.

(deftemplate given (slot attribute) (slot value))
(deftemplate predicted (slot attribute) (slot value) (slot rule))

; (known ATTRIBUTE VALUE) is what the rules test. VALUE is a string, a number, a date as the number
; YYYYMMDDhhmmss, the symbol unknown, or the symbol none for a sub-goal whose rules all fail.
; A candidate is a rule that is not false: it holds, or something it tests is unknown.
(deftemplate candidate (slot attribute) (slot value) (slot rule) (slot position) (slot seen-as) (slot holds))

(deffunction given-value (?attribute)
  (bind ?facts (find-fact ((?f given)) (and (eq (str-cat ?f:attribute) ?attribute) (neq ?f:value nil))))
  (if (> (length$ ?facts) 0) then (fact-slot-value (nth$ 1 ?facts) value) else nil))

(deffunction given-text (?attribute)
  (bind ?value (given-value ?attribute))
  (if (eq ?value nil) then unknown else (str-cat ?value)))

(deffunction as-number (?value)
  (if (numberp ?value) then (return ?value))
  (loop-for-count (?at (str-length ?value))
    (if (not (str-index (sub-string ?at ?at ?value) "0123456789+-.eE")) then (return unknown)))
  (bind ?number (string-to-field ?value))
  (if (numberp ?number) then ?number else unknown))

(deffunction given-number (?attribute)
  (bind ?number (as-number (given-value ?attribute)))
  ; NaN and the infinities fail this test, and adding 0.0 turns integers and -0.0 into the floats that rules name.
  (if (and (numberp ?number) (= (* 0.0 ?number) 0.0)) then (+ ?number 0.0) else unknown))

(deffunction given-date (?attribute)
  (bind ?text (str-cat (given-value ?attribute)))
  (bind ?length (str-length ?text))
  (if (not (member$ ?length (create$ 10 16 19))) then (return unknown))
  (bind ?text (str-cat ?text (sub-string (+ ?length 1) 19 "0000-00-00 00:00:00")))
  (bind ?digits (sub-string 1 4 ?text))
  (progn$ (?at (create$ 6 9 12 15 18))
    (bind ?digits (str-cat ?digits (sub-string ?at (+ ?at 1) ?text))))
  (as-number ?digits))

(deffunction only (?value $?listed)
  (if (member$ ?value ?listed) then ?value else unknown))

(deffunction except (?value $?blanks)
  (if (member$ ?value ?blanks) then unknown else ?value))

(deffunction propose (?attribute ?value ?rule ?position ?seen-as $?tested)
  (assert (candidate (attribute ?attribute) (value ?value) (rule ?rule) (position ?position) (seen-as ?seen-as)
                     (holds (not (member$ unknown ?tested))))))

; The first rule that holds wins, unless an undecided rule before it concludes something else.
(deffunction decide (?attribute ?is-goal ?if-all-fail)
  (bind ?result ?if-all-fail)
  (bind ?first FALSE)
  (do-for-all-facts ((?c candidate)) (eq ?c:attribute ?attribute)
    (bind ?result unknown)
    (if (and ?c:holds (or (not ?first) (< ?c:position (fact-slot-value ?first position)))) then (bind ?first ?c)))
  (if ?first then
    (bind ?value (fact-slot-value ?first value))
    (bind ?position (fact-slot-value ?first position))
    (if (not (any-factp ((?c candidate))
               (and (eq ?c:attribute ?attribute) (< ?c:position ?position) (neq ?c:value ?value)))) then
      (bind ?result (fact-slot-value ?first seen-as))
      (if ?is-goal then
        (assert (predicted (attribute ?attribute) (value ?value) (rule (fact-slot-value ?first rule)))))))
  (assert (known ?attribute ?result)))
"""
