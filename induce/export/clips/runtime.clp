; Rules exported by induce. For each case:
;
;   (reset)
;   (assert (given (attribute "age") (value "old")))   ; one fact for each value that is known
;   (run)
;
; A predicted fact then holds the conclusion. There is none unless the conclusion is certain, and a slot is nil
; unless its figure is.

(deftemplate given (slot attribute) (slot value))
(deftemplate predicted (slot attribute) (slot value) (slot rule) (slot confidence) (slot risk))

; (known ATTRIBUTE VALUE) is what the rules test. VALUE is a string, a number, a time in seconds, a date as the number
; YYYYMMDDhhmmss, or one of these symbols:
;   unknown   it is not known
;   unsure    induce might know it, but this program cannot read it or work it out
;   none      it is a sub-goal whose rules all fail

; An attribute of which induce might know more, if only the values that are still possible.
(deftemplate vague (slot attribute))

; A candidate is a rule that is not false: it holds, or something it tests is unknown.
(deftemplate candidate (slot attribute) (slot value) (slot rule) (slot position) (slot seen-as) (slot holds)
  (slot confidence) (slot risk))

(deffunction trimmed (?text ?characters)
  (while (and (neq ?text "") (str-index (sub-string 1 1 ?text) ?characters))
    (bind ?text (sub-string 2 (str-length ?text) ?text)))
  (while (and (neq ?text "") (str-index (sub-string (str-length ?text) (str-length ?text) ?text) ?characters))
    (bind ?text (sub-string 1 (- (str-length ?text) 1) ?text)))
  ?text)

(deffunction has-any (?text ?characters)
  (loop-for-count (?at (str-length ?text))
    (if (str-index (sub-string ?at ?at ?text) ?characters) then (return TRUE)))
  FALSE)

(deffunction is-plain-ascii (?text)
  (loop-for-count (?at (str-length ?text))
    (bind ?letter (sub-string ?at ?at ?text))
    (if (or (< (str-compare ?letter " ") 0) (> (str-compare ?letter "~") 0)) then (return FALSE)))
  TRUE)

; The text with 0 for every digit.
(deffunction shape (?text)
  (bind ?shape "")
  (loop-for-count (?at (str-length ?text))
    (bind ?letter (sub-string ?at ?at ?text))
    (bind ?shape (str-cat ?shape (if (str-index ?letter "0123456789") then "0" else ?letter))))
  ?shape)

(deffunction digits (?text ?from ?to)
  (string-to-field (sub-string ?from ?to ?text)))

(deffunction given-value (?attribute)
  (bind ?facts (find-fact ((?f given)) (and (eq (str-cat ?f:attribute) ?attribute) (neq ?f:value nil))))
  (if (> (length$ ?facts) 0) then (fact-slot-value (nth$ 1 ?facts) value) else nil))

; ?keys are spellings in lower case and without spaces, and ?meanings their values. ?cores are the values that are
; numbers, without the zeros and points at their ends.
(deffunction given-text (?attribute ?is-closed ?values ?keys ?meanings ?cores ?blanks)
  (if (eq (bind ?value (given-value ?attribute)) nil) then (return unknown))
  (if (member$ (str-cat ?value) ?values) then (return (str-cat ?value)))
  (bind ?text (trimmed (str-cat ?value) " "))
  (if (member$ ?text ?values) then (return ?text))
  (if (member$ ?text ?blanks) then (return unknown))
  (bind ?key (trimmed (lowcase (str-replace ?text " " "")) "'"))
  (if (bind ?at (member$ ?key ?keys)) then (return (nth$ ?at ?meanings)))
  (if (or (not (is-plain-ascii ?text)) (eq (str-index "#" ?key) 1)
          (and (or (eq (str-index "0" ?key) 1) (str-index "." ?key)) (member$ (trimmed ?key "0.") ?cores))) then
    (return unsure))
  (if ?is-closed then unknown else ?text))

; What to make of text that is not in the expected form.
(deffunction unread (?text)
  (if (or (has-any ?text "0123456789") (not (is-plain-ascii ?text))
          (member$ (lowcase ?text) (create$ "yes" "no" "true" "false"))) then unsure else unknown))

; ?codes are numbers that often stand for "not known".
(deffunction given-number (?attribute $?codes)
  (bind ?number (given-value ?attribute))
  (if (not (numberp ?number)) then
    (bind ?text (trimmed (str-cat ?number) " "))
    (if (and (> (str-length ?text) 4) (eq (trimmed (lowcase (sub-string 1 4 ?text)) "abcdefghijklmnopqrstuvwxyz") ""))
      then (return (if (eq (lowcase ?text) "false") then unsure else unknown)))
    (if (or (neq (trimmed ?text "0123456789+-.eE") "") (not (has-any ?text "0123456789"))) then (return (unread ?text)))
    ; With a point, a long whole number does not overflow.
    (bind ?number (string-to-field (str-cat ?text (if (has-any ?text ".eE") then "" else ".0"))))
    (if (not (numberp ?number)) then (return unsure)))
  ; NaN and the infinities fail this test, and adding 0.0 turns integers and -0.0 into the floats that rules name.
  (if (neq (str-cat (+ 0.0 (* 0.0 ?number))) "0.0") then (return unknown))
  (if (member$ (+ ?number 0.0) ?codes) then unsure else (+ ?number 0.0)))

(deffunction days-in (?year ?month)
  (bind ?is-leap (and (= (mod ?year 4) 0) (or (<> (mod ?year 100) 0) (= (mod ?year 400) 0))))
  (nth$ ?month (create$ 31 (if ?is-leap then 29 else 28) 31 30 31 30 31 31 30 31 30 31)))

(deffunction given-date (?attribute)
  (bind ?given (trimmed (str-cat (given-value ?attribute)) " "))
  (bind ?text (str-replace ?given "T" " "))
  (if (and (> (str-length ?text) 20) (eq (trimmed (sub-string 20 99 ?text) "0123456789Z") "."))
    then (bind ?text (sub-string 1 19 ?text)))
  (bind ?text (trimmed ?text "Z"))
  (if (not (member$ (shape ?text) (create$ "0000-00-00" "0000-00-00 00:00" "0000-00-00 00:00:00")))
    then (return (unread ?given)))
  (bind ?text (str-cat ?text (sub-string (+ (str-length ?text) 1) 19 "0000-00-00 00:00:00")))
  (bind ?number (digits ?text 1 4))
  (if (not (and (>= ?number 1) (<= 1 (digits ?text 6 7) 12)
                (<= 1 (digits ?text 9 10) (days-in ?number (digits ?text 6 7)))
                (< (digits ?text 12 13) 24) (< (digits ?text 15 16) 60) (< (digits ?text 18 19) 60)))
    then (return unsure))
  (progn$ (?at (create$ 6 9 12 15 18))
    (bind ?number (+ (* 100 ?number) (digits ?text ?at (+ ?at 1)))))
  ?number)

(deffunction given-time (?attribute)
  (bind ?text (trimmed (str-cat (given-value ?attribute)) " "))
  (if (eq (str-index ":" ?text) 2) then (bind ?text (str-cat "0" ?text)))
  (if (eq (shape ?text) "00:00") then (bind ?text (str-cat ?text ":00")))
  (if (or (neq (shape ?text) "00:00:00") (> (digits ?text 4 5) 59) (> (digits ?text 7 8) 59))
    then (return (unread ?text)))
  (+ (* 3600.0 (digits ?text 1 2)) (* 60 (digits ?text 4 5)) (digits ?text 7 8)))

(deffunction only (?value $?listed)
  (if (or (not (numberp ?value)) (member$ ?value ?listed)) then ?value else unknown))

(deffunction within (?value ?low ?high ?is-whole)
  (if (or (not (numberp ?value))
          (and (or (eq ?low nil) (>= ?value ?low)) (or (eq ?high nil) (<= ?value ?high))
               (or (not ?is-whole) (= ?value (integer ?value)))))
    then ?value else unknown))

(deffunction learn (?attribute ?value)
  (if (eq ?value unsure) then (assert (vague (attribute ?attribute))))
  (assert (known ?attribute ?value)))

(deffunction is-vague ($?attributes)
  (any-factp ((?v vague)) (member$ ?v:attribute ?attributes)))

; The first rule that holds wins, unless an undecided rule before it concludes something else.
; ?if-open is what the attribute is when that leaves it undecided, and ?tested is all that its rules test.
(deffunction decide (?attribute ?is-goal ?if-all-fail ?if-open $?tested)
  (bind ?first FALSE)
  (do-for-all-facts ((?c candidate)) (and (eq ?c:attribute ?attribute) ?c:holds)
    (if (or (not ?first) (< ?c:position (fact-slot-value ?first position))) then (bind ?first ?c)))
  (if (not (any-factp ((?c candidate)) (eq ?c:attribute ?attribute))) then (return (learn ?attribute ?if-all-fail)))
  (if ?first then
    (bind ?value (fact-slot-value ?first value))
    (bind ?position (fact-slot-value ?first position))
    (bind ?is-alone (not (any-factp ((?c candidate)) (and (eq ?c:attribute ?attribute) (< ?c:position ?position)))))
    (if (not (any-factp ((?c candidate))
               (and (eq ?c:attribute ?attribute) (< ?c:position ?position) (neq ?c:value ?value)))) then
      (if ?is-goal then
        (assert (predicted (attribute ?attribute) (value ?value)
                           (rule (if (or ?is-alone (not (is-vague ?tested))) then (fact-slot-value ?first rule) else nil))
                           (confidence (if ?is-alone then (fact-slot-value ?first confidence) else nil))
                           (risk (if ?is-alone then (fact-slot-value ?first risk) else nil)))))
      (return (learn ?attribute (fact-slot-value ?first seen-as)))))
  (assert (vague (attribute ?attribute)))
  (learn ?attribute (if (is-vague ?tested) then unsure else ?if-open)))
