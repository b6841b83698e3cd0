(set-logic ALL)
(declare-datatypes ((S0 0)) (((c0_0 (s0_0_0 Bool) (s0_0_1 Bool) (s0_0_2 Int) (s0_0_3 Int)))))
(declare-fun f0 (Int Int) Int)
(declare-fun f1 () Int)
(declare-fun f2 () Int)
(assert
(let ((t8 (+ f2 (- f1))))
(and true true
 (< f1 f2)
 (not (and (< (+ f2 (- (+ f1 1))) t8) (<= 0 t8)))
)))
(check-sat)
