(set-logic ALL)
(declare-datatypes ((S0 0)) (((c0_0 (s0_0_0 Bool) (s0_0_1 Bool) (s0_0_2 Int) (s0_0_3 Int)))))
(declare-fun f0 (Int Int) Int)
(declare-fun f1 () Bool)
(declare-fun f2 () Int)
(assert
(let ((t16 (ite (<= f2 30) f2 30)))
(and true true
 (not (<= t16 30))
 (<= 0 f2)
 (<= f2 9007199254740991)
 (<= 31 t16)
)))
(check-sat)
