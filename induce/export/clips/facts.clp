; Rules exported by induce. For each case:
;
;   (reset)
;   (assert (given (attribute "age") (value "old")))   ; "" is a blank, and what is left out is "don't know"
;   (run)
;
; A predicted fact then holds the conclusion. There is none unless the conclusion is certain, and a slot is nil
; unless its figure is.

(deftemplate given (slot attribute) (slot value))
(deftemplate predicted (slot attribute) (slot value) (slot rule) (slot confidence) (slot risk))

; (known ATTRIBUTE VALUE) is what the rules test. VALUE is a string, a number, a time in seconds, a date as the number
; YYYYMMDDhhmmss, or one of these symbols:
;   blank     its cell in a record is empty
;   unknown   it is not known
;   unsure    induce might know it, but this program cannot read it or work it out
;   none      it is a sub-goal whose rules all fail

; An attribute of which induce might know more, if only the values that are still possible.
(deftemplate vague (slot attribute))

; A candidate is a rule that is not false: it holds, or something it tests is not known.
(deftemplate candidate
  (slot attribute)
  (slot rule)
  (slot position)     ; among the rules for its attribute
  (slot conclusion)   ; the same for rules that conclude the same
  (slot value)        ; nil if the attribute cannot have it
  (slot seen-as)      ; what other rules then know
  (slot confidence)
  (slot risk)
  (slot either-way)   ; whether, when undecided, it is sure that it could hold and that it could fail
  (slot holds))
