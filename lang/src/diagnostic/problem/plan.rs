//! Problems of plans, and of the type that their vocabulary leaves open.

use crate::diagnostic::Bilingual;

problems! {
    pub enum PlanProblem {
        Repeated { name: String } => Plan,
            "план «{name}» уже объявлен: дайте другое имя",
            "plan «{name}» is already declared: choose another name";
        UnknownState { name: String } => Plan,
            "состояние плана — неизвестный тип «{name}»",
            "the state of the plan is the unknown type «{name}»";
        UnknownFunction { name: String } => Plan,
            "план называет неизвестную функцию «{name}»",
            "the plan names the unknown function «{name}»";
        BadStart { name: String, state: Bilingual } => Plan,
            "план начинает с функции «{name}», поэтому она должна ничего не принимать и возвращать {state}",
            "the plan starts with function «{name}», so that must take nothing and return {state}";
        BadHandler { name: String, state: Bilingual } => Plan,
            "план обрабатывает функцией «{name}», поэтому она должна принимать {state} и встроенный «Отклик», \
             а возвращать встроенное «Продолжение»",
            "the plan is handled by function «{name}», so that must take {state} and the built-in «Answer», and \
             return the built-in «Continuation»";
        TakenName { name: String } => Plan,
            "имя типа «{name}» нужно самому плану: назовите свой тип иначе",
            "a plan itself needs the type name «{name}»: give your type another";
        OtherState { name: String, expected: Bilingual, found: Bilingual } => Type,
            "состояние плана «{name}» — {expected}, а в «потом» здесь {found}",
            "the state of plan «{name}» is {expected}, but «state» here is {found}";
        GenericWildcard { ty: Bilingual } => Type,
            "«любое» помнит тип своего значения, а {ty} зависит от параметра типа: объявите значение как «любое»",
            "«any» keeps the type of its value, and {ty} depends on a type parameter: declare the value as «any»";
    }
}
