(set-logic ALL)
(declare-datatypes ((S0 0)) (((c0_0 (s0_0_0 Bool) (s0_0_1 Bool) (s0_0_2 Int) (s0_0_3 Int)))))
(declare-fun f0 (Int Int) Int)
(declare-fun f1 () Int)
(declare-fun f2 () Int)
(declare-fun f3 (Int Int) Bool)
(declare-fun f4 (Int Int) Int)
(assert
(let ((t2 (f3 f1 f2)))
(let ((t5 (f4 f1 f2)))
(and true true
 (or (not t2) (<= 0 t5))
 t2
 (not (and t2 (not (= t5 (- 1)))))
))))
(check-sat)
