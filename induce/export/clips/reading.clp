; Reading what is given, as induce predict reads a cell.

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

; Whether it was left out, or given as *.
(deffunction is-not-known (?attribute)
  (bind ?value (given-value ?attribute))
  (or (eq ?value nil) (eq (trimmed (str-cat ?value) " ") "*")))

; ?keys are spellings in lower case and without spaces, and ?meanings their values. ?cores are the values that are
; numbers, without the zeros and points at their ends.
(deffunction given-text (?attribute ?is-closed ?values ?keys ?meanings ?cores ?blanks)
  (if (eq (bind ?value (given-value ?attribute)) nil) then (return unknown))
  (if (member$ (str-cat ?value) ?values) then (return (str-cat ?value)))
  (bind ?text (trimmed (str-cat ?value) " "))
  (if (member$ ?text ?values) then (return ?text))
  (if (is-not-known ?attribute) then (return unknown))
  (if (member$ ?text ?blanks) then (return blank))
  (bind ?key (trimmed (lowcase (str-replace ?text " " "")) "'"))
  (if (bind ?at (member$ ?key ?keys)) then (return (nth$ ?at ?meanings)))
  (if (or (not (is-plain-ascii ?text)) (eq (str-index "#" ?key) 1)
          (and (or (eq (str-index "0" ?key) 1) (str-index "." ?key)) (member$ (trimmed ?key "0.") ?cores))) then
    (return unsure))
  (if ?is-closed then unknown else ?text))

; What to make of text that is not in the expected form. A mere word is a blank, as it is in a table.
(deffunction unread (?text)
  (if (or (has-any ?text "0123456789") (not (is-plain-ascii ?text))
          (member$ (lowcase ?text) (create$ "yes" "no" "true" "false"))) then unsure else blank))

; ?codes are numbers that often stand for "not known".
(deffunction given-number (?attribute $?codes)
  (if (is-not-known ?attribute) then (return unknown))
  (bind ?number (given-value ?attribute))
  (if (not (numberp ?number)) then
    (bind ?text (trimmed (str-cat ?number) " "))
    (if (and (> (str-length ?text) 4) (eq (trimmed (lowcase (sub-string 1 4 ?text)) "abcdefghijklmnopqrstuvwxyz") ""))
      then (return (if (eq (lowcase ?text) "false") then unsure else blank)))
    (if (or (neq (trimmed ?text "0123456789+-.eE") "") (not (has-any ?text "0123456789"))) then (return (unread ?text)))
    ; With a point, a long whole number does not overflow.
    (bind ?number (string-to-field (str-cat ?text (if (has-any ?text ".eE") then "" else ".0"))))
    (if (not (numberp ?number)) then (return unsure)))
  ; NaN and the infinities fail this test, and adding 0.0 turns integers and -0.0 into the floats that rules name.
  (if (neq (str-cat (+ 0.0 (* 0.0 ?number))) "0.0") then (return blank))
  (if (member$ (+ ?number 0.0) ?codes) then unsure else (+ ?number 0.0)))

(deffunction days-in (?year ?month)
  (bind ?is-leap (and (= (mod ?year 4) 0) (or (<> (mod ?year 100) 0) (= (mod ?year 400) 0))))
  (nth$ ?month (create$ 31 (if ?is-leap then 29 else 28) 31 30 31 30 31 31 30 31 30 31)))

(deffunction given-date (?attribute)
  (if (is-not-known ?attribute) then (return unknown))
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
  (if (is-not-known ?attribute) then (return unknown))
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
