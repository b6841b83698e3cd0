(set-logic ALL)
(declare-datatypes ((S0 0)(S1 0)) (((c0_0 (s0_0_0 Bool) (s0_0_1 Bool) (s0_0_2 Int) (s0_0_3 Int)))((c1_0)(c1_1 (s1_1_0 Int) (s1_1_1 S1)))))
(declare-fun f0 (Int Int) Int)
(declare-fun f1 () S1)
(declare-fun f2 (S1) Int)
(assert
(let ((t1 (f2 f1)))
(let ((t3 (<= t1 1125899906842624)))
(let ((t10 (<= 1 t1)))
(let ((t18 (<= (- 9223372036854775808) t1)))
(let ((t20 (<= t1 9223372036854775807)))
(let ((t27 (ite (and t18 t20) t1 (+ (- 9223372036854775808) (mod (+ t1 9223372036854775808) 18446744073709551616)))))
(let ((t31 (< 0 t27)))
(let ((t38 (and t18 t20 t31 t10)))
(and true true
 (and t3 t18 t20 t31)
 t38
 (<= 0 t1)
 (= ((_ is c1_0) f1) (= t1 0))
 (not t38)
 (and (<= (- 9223372036854775808) t27) (<= t27 9223372036854775807))
 t10
 t3
))))))))))
(check-sat)
