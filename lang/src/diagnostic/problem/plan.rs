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
        NoPlan => UnknownPlan,
            "в программе нет плана",
            "the program has no plan";
        NoSuchPlan { name: String, known: String } => UnknownPlan,
            "плана «{name}» в программе нет; есть: {known}",
            "the program has no plan «{name}»; it has: {known}";
        SeveralPlans { known: String } => UnknownPlan,
            "в программе несколько планов ({known}); выберите один через --plan",
            "the program has several plans ({known}); choose one with --plan";
        TooManyOrders { plan: String, limit: u64 } => IoLimit,
            "план «{plan}» не закончил работу за {limit} поручений; предел задаёт --max-orders",
            "plan «{plan}» has not finished within {limit} orders; --max-orders sets the limit";
        UntypedOperand => Type,
            "это значение сравнивается с «любое», а его тип ничем не задан: напишите здесь сам литерал или \
             значение объявленного типа",
            "this value is compared with «any», and nothing decides its type: write the literal itself here, or a \
             value of a declared type";
        TooManyReadings { limit: usize } => Type,
            "литералы, которые здесь сравниваются с «любое», можно прочесть более чем {limit} способами: \
             сравните их по одному",
            "the literals that are compared with «any» here can be read in more than {limit} ways: compare them \
             one at a time";
        GenericWildcard { ty: Bilingual } => Type,
            "«любое» помнит тип своего значения, а {ty} зависит от параметра типа: объявите значение как «любое»",
            "«any» keeps the type of its value, and {ty} depends on a type parameter: declare the value as «any»";
    }
}
